package job;

import dev.sleet.core.IdGenerator;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** A Boot application whose only dependencies are the starter and a driver. It must end without being closed. */
@EnableAutoConfiguration
public class Job {
    public static void main(String[] args) {
        IdGenerator ids = SpringApplication.run(Job.class, args).getBean(IdGenerator.class);
        System.out.println("issued " + ids.nextId());
    }
}
