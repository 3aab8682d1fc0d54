package users;

import dev.sleet.core.IdEvent;
import dev.sleet.segment.SegmentAllocator;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** A Spring Boot service that prints every name that it can see of Sleet's, one a line. */
@EnableAutoConfiguration
public class BootService {
    @Bean
    MeterRegistry registry() {
        return new SimpleMeterRegistry();
    }

    /** The argument is the URL of a database that has the key {@code order}. */
    public static void main(String[] args) {
        SpringApplication application = new SpringApplication(BootService.class);
        application.setDefaultProperties(Map.of(
                "spring.autoconfigure.exclude", otherAutoConfigurations(),
                "spring.main.banner-mode", "off",
                "spring.main.web-application-type", "none",
                "logging.level.root", "error",
                "sleet.datasource.url", args[0],
                "sleet.generator.layout", "twitter",
                "sleet.mybatis-plus.enabled", "true"));
        try (ConfigurableApplicationContext context = application.run()) {
            context.getBean(SegmentAllocator.class).warm("order");
            Arrays.stream(context.getBeanDefinitionNames())
                    .filter(name -> name.startsWith("sleet") && !name.contains("."))
                    .forEach(name -> System.out.println("bean " + name));
            context.getBean("sleetHealthIndicator", HealthIndicator.class)
                    .health()
                    .getDetails()
                    .keySet()
                    .forEach(name -> System.out.println("health detail " + name));
            context.getBean(MeterRegistry.class).forEachMeter(meter -> print(meter.getId()));
        }
        for (IdEvent.Code code : IdEvent.Code.values()) {
            System.out.println("event " + code + " is " + code.severity());
        }
    }

    /** The starter's optional libraries are all on the class path, and Boot would try to set each of them up. */
    private static String otherAutoConfigurations() {
        List<String> all = ImportCandidates.load(AutoConfiguration.class, null).getCandidates();
        return String.join(
                ",", all.stream().filter(name -> !name.startsWith("dev.sleet.")).toList());
    }

    private static void print(Meter.Id meter) {
        System.out.printf(
                "meter %s is a %s of %s with %s%n",
                meter.getName(), meter.getType(), meter.getBaseUnit(), meter.getTags());
    }
}
