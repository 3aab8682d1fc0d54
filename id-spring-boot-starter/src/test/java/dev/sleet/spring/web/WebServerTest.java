package dev.sleet.spring.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sleet.core.IdGenerator;
import dev.sleet.spring.Apps;
import dev.sleet.spring.IdAsString;
import dev.sleet.spring.OnMySql;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.Lifecycle;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@Tag("slow")
class WebServerTest extends OnMySql {

    record Order(@IdAsString long id) {}

    @EnableAutoConfiguration
    @RestController
    static class Service {
        final CountDownLatch entered = new CountDownLatch(1);
        final CountDownLatch proceed = new CountDownLatch(1);
        private final IdGenerator ids;

        Service(IdGenerator ids) {
            this.ids = ids;
        }

        @GetMapping("/slow")
        Order slow() throws InterruptedException {
            entered.countDown();
            proceed.await();
            return new Order(ids.nextId());
        }
    }

    @Test
    void aServiceShowsHealthAndMetersAndServesARequestThatOutlastsTheStopSignal() throws Exception {
        try (ConfigurableApplicationContext app = new SpringApplicationBuilder(Service.class)
                .properties(Apps.login("sleet.datasource", mysql))
                .properties(
                        "sleet.migrate=true",
                        "sleet.segments.auto-create-keys=true",
                        "sleet.segments.warm-keys=order",
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "spring.flyway.enabled=false",
                        "spring.liquibase.enabled=false",
                        "spring.main.lazy-initialization=true",
                        "management.endpoint.health.show-details=always",
                        "management.endpoints.web.exposure.include=health,prometheus")
                .run()) {
            assertThat(get(app, "/actuator/health/sleet").get()).contains("\"UP\"", "\"mode\":\"SNOWFLAKE\"");
            assertThat(get(app, "/actuator/prometheus").get())
                    .contains(
                            "sleet_mode{id_namespace=\"default\",mode=\"snowflake\"} 1.0",
                            "sleet_breaker{database=\"main\",state=\"closed\"} 1.0",
                            "sleet_key_buffered_seconds{allocator=\"main\",key=\"order\"}");

            Service service = app.getBean(Service.class);
            Lifecycle accepting = app.getBean("webServerGracefulShutdown", Lifecycle.class);
            CompletableFuture<String> reply = get(app, "/slow");
            assertThat(service.entered.await(1, TimeUnit.MINUTES)).isTrue();
            CompletableFuture<Void> closing = CompletableFuture.runAsync(app::close);
            await().atMost(Duration.ofMinutes(1)).until(() -> !accepting.isRunning());
            service.proceed.countDown();

            assertThat(reply.get()).matches("\\{\"id\":\"\\d+\"}");
            closing.get();
            assertThat(leasesHeld()).isZero();
        }
    }

    private static CompletableFuture<String> get(ConfigurableApplicationContext app, String path) {
        URI uri = URI.create("http://127.0.0.1:" + app.getEnvironment().getProperty("local.server.port") + path);
        return HttpClient.newHttpClient()
                .sendAsync(
                        HttpRequest.newBuilder(uri)
                                .timeout(Duration.ofMinutes(2))
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .thenApply(HttpResponse::body);
    }
}
