package service;

import dev.sleet.hybrid.HybridIdGenerator;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;

@SpringBootApplication
public class Service {
    public static void main(String[] args) {
        try (ConfigurableApplicationContext context = SpringApplication.run(Service.class, args)) {
            System.out.println("issued " + context.getBean(HybridIdGenerator.class).nextId());
        }
    }
}
