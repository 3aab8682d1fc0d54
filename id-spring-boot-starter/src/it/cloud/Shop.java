package cloud;

import dev.sleet.spring.IdAsString;
import dev.sleet.spring.SleetId;
import java.util.List;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Mapper;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cloud.client.circuitbreaker.CircuitBreaker;
import org.springframework.cloud.client.circuitbreaker.CircuitBreakerFactory;
import org.springframework.cloud.context.refresh.ContextRefresher;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** A service on Spring Cloud, plain MyBatis and springdoc. It calls itself over HTTP, and fails on a wrong answer. */
@EnableAutoConfiguration
@RestController
public class Shop {
    private final Lines lines;
    private final CircuitBreaker breaker;

    public static class Line {
        @SleetId
        @IdAsString
        public long id;

        @SleetId(number = "line")
        public String number;
    }

    public record Order(List<Line> lines) {}

    @Mapper
    public interface Lines {
        @Insert("<script>INSERT INTO line VALUES <foreach collection='lines' item='line' separator=','>"
                + "(#{line.id}, #{line.number})</foreach></script>")
        void insert(Order order);
    }

    Shop(Lines lines, CircuitBreakerFactory<?, ?> breakers) {
        this.lines = lines;
        this.breaker = breakers.create("orders");
    }

    @PostMapping("/orders")
    Order create() {
        Order order = new Order(List.of(new Line(), new Line()));
        lines.insert(order);
        return breaker.run(() -> order);
    }

    public static void main(String[] args) {
        try (ConfigurableApplicationContext app = SpringApplication.run(
                Shop.class,
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--management.endpoint.health.show-details=always",
                "--management.endpoints.web.exposure.include=health,env,configprops",
                "--management.endpoint.env.show-values=always",
                "--management.endpoint.configprops.show-values=always",
                "--resilience4j.timelimiter.configs.default.timeout-duration=1m",
                "--sleet.migrate=true",
                "--sleet.numbers.line.template=L{n:6}")) {
            JdbcTemplate sql = app.getBean(JdbcTemplate.class);
            sql.execute("CREATE TABLE line (id BIGINT PRIMARY KEY, number VARCHAR(20) NOT NULL UNIQUE)");
            RestClient http = RestClient.create("http://127.0.0.1:" + app.getEnvironment().getProperty("local.server.port"));

            expect(http.post().uri("/orders"), "\"id\":\"[1-9]\\d+\",\"number\":\"L000002\"");
            app.getBean(ContextRefresher.class).refresh();
            expect(http.post().uri("/orders"), "\"id\":\"[1-9]\\d+\",\"number\":\"L000004\"");
            expect(http.get().uri("/actuator/health/sleet"), "\"status\":\"UP\"");
            expect(http.get().uri("/actuator/env"), "\"SLEET_SECRET\":\\{[^}]*\"value\":\"\\*+\"");
            expect(http.get().uri("/actuator/configprops/sleet"), "\"secret\":\"\\*+\"");
            expect(http.get().uri("/v3/api-docs"), "\"id\":\\{\"type\":\"string\"}");
            System.out.println("stored " + sql.queryForObject("SELECT COUNT(*) FROM line", Long.class) + " rows");
        }
    }

    private static void expect(RestClient.RequestHeadersSpec<?> request, String pattern) {
        String answer = request.retrieve().body(String.class);
        if (!answer.matches("(?s).*" + pattern + ".*")) {
            throw new IllegalStateException("Expected " + pattern + " in " + answer);
        }
    }
}
