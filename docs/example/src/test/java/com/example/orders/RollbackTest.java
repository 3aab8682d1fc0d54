package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import dev.sleet.core.IdLayout;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.web.client.RestClient;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT, properties = "server.address=127.0.0.1")
class RollbackTest {
    private static volatile Duration clockError = Duration.ZERO;

    private final List<Long> ids = new ArrayList<>();
    private final List<String> numbers = new ArrayList<>();
    private final RestClient http;

    @TestConfiguration
    static class FaultyClock {
        @Bean
        InstantSource sleetClock() {
            return () -> Instant.now().plus(clockError);
        }
    }

    RollbackTest(@Value("${local.server.port}") int port) {
        http = RestClient.create("http://127.0.0.1:" + port);
    }

    @Test
    void ordersAreCreatedThroughAClockRollback() {
        orderUntilIn("SNOWFLAKE", false);
        assertThat(get("/actuator/prometheus")).doesNotContainPattern("sleet_switches_total\\{cause=\"clock_.*} [1-9]");

        clockError = Duration.ofHours(-1);
        orderUntilIn("SEGMENT", true);
        assertThat(get("/actuator/prometheus"))
                .contains("sleet_mode{id_namespace=\"default\",mode=\"segment\"} 1.0")
                .containsPattern("sleet_switches_total\\{cause=\"clock_.*} [1-9]");

        clockError = Duration.ZERO;
        orderUntilIn("SNOWFLAKE", false);
        assertThat(get("/actuator/prometheus"))
                .contains("sleet_mode{id_namespace=\"default\",mode=\"snowflake\"} 1.0")
                .contains("sleet_calls_failed_total{id_namespace=\"default\"} 0.0");

        assertThat(ids).isSorted().doesNotHaveDuplicates();
        assertThat(numbers).isSorted().doesNotHaveDuplicates().allMatch(number -> number.matches("ORD\\d{8}-\\d{6}"));
        assertThat(ids).allSatisfy(id -> assertThat(get("/orders/" + id)).contains("\"id\":\"" + id + "\""));
    }

    /** A request that fails, or health other than UP, throws and so fails the test. */
    private void orderUntilIn(String mode, boolean fromSegment) {
        await().pollInSameThread().atMost(Duration.ofMinutes(1)).until(() -> {
            for (int i = 0; i < 20; i++) {
                String order = http.post().uri("/orders").body(Map.of("item", "tea")).retrieve().body(String.class);
                ids.add(Long.valueOf(JsonPath.<String>read(order, "$.id")));
                numbers.add(JsonPath.read(order, "$.number"));
            }
            String health = get("/actuator/health/sleet");
            assertThat(JsonPath.<String>read(health, "$.status")).isEqualTo("UP");
            return JsonPath.read(health, "$.details.mode").equals(mode)
                    && IdLayout.DEFAULT.decode(ids.get(ids.size() - 1)).fromSegment() == fromSegment;
        });
    }

    private String get(String path) {
        return http.get().uri(path).retrieve().body(String.class);
    }
}
