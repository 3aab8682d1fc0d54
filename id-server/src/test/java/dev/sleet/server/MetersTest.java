package dev.sleet.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetersTest {
    private static final String[] AS_SHOP = {"Authorization", "Bearer 0123456789abcdef"};

    private TestServer server;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        Path tokens = Files.writeString(folder.resolve("tokens"), "shop 0123456789abcdef ids read key:* number:*");
        server = TestServer.inMemory(IdServer.builder().tokensFile(tokens));
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void requestsAndValuesAreCountedByToken() {
        server.post("/v1/ids?count=7", AS_SHOP);
        server.post("/v1/runs", AS_SHOP);
        server.post("/v1/keys/order/ids?count=3", AS_SHOP);
        server.post("/v1/keys/typo/ids?count=100", AS_SHOP);
        server.get("/api/segment/get/order", AS_SHOP);
        server.post("/v1/numbers/ticket?count=2", AS_SHOP);
        server.post("/v1/ids");

        assertThat(scrape().lines())
                .contains(
                        "sleet_server_issued_total{kind=\"id\",token=\"shop\"} 8.0",
                        "sleet_server_issued_total{kind=\"key\",token=\"shop\"} 4.0",
                        "sleet_server_issued_total{kind=\"number\",token=\"shop\"} 2.0",
                        "sleet_server_requests_total{route=\"/v1/ids\",status=\"200\",token=\"shop\"} 1.0",
                        "sleet_server_requests_total{route=\"/v1/ids\",status=\"401\",token=\"(none)\"} 1.0",
                        "sleet_server_requests_total{route=\"/v1/keys/{key}/ids\",status=\"404\",token=\"shop\"} 1.0",
                        "sleet_server_latency_seconds_count{route=\"/v1/ids\"} 2",
                        "sleet_server_ready 1.0");
    }

    @Test
    void noLabelHoldsACallersText() throws IOException {
        server.post("/v1/keys/invented/ids", AS_SHOP);
        server.post("/v1/numbers/invented", AS_SHOP);
        server.get("/invented", AS_SHOP);
        server.get("/page/invented");
        server.send("INVENTED", "/v1/ids", "", AS_SHOP).join();
        server.post("/v1/ids", "Authorization", "Bearer invented");
        server.exchange("invented\r\n\r\n");

        // A key's series can appear one scrape late.
        assertThat(scrape() + scrape())
                .doesNotContainIgnoringCase("invented")
                .contains("route=\"(other)\",status=\"404\"", "route=\"(other)\",status=\"400\"");
    }

    @Test
    void everyMeterAndLabelOfTheDashboardExists() throws IOException {
        server.post("/v1/keys/order/ids", AS_SHOP);
        List<String> series =
                scrape().lines().filter(line -> !line.startsWith("#")).toList();
        List<String> queries = new JsonObject(Files.readString(Path.of("deploy/grafana-dashboard.json")))
                .getJsonArray("panels").stream()
                        .flatMap(panel -> ((JsonObject) panel).getJsonArray("targets").stream())
                        .map(target -> ((JsonObject) target).getString("expr"))
                        .toList();

        assertThat(queries).hasSizeGreaterThan(10).allSatisfy(query -> {
            List<String> meters = found("\\w+(?=\\{)", query);
            assertThat(meters).hasSize(1);
            // Prometheus adds job and instance.
            List<String> labels = found("\\b(?!job|instance)\\w+(?=!?=|(, \\w+)*\\) \\()", query);
            assertThat(series)
                    .as(query)
                    .anyMatch(line -> line.matches(meters.get(0) + "[{ ].*")
                            && labels.stream().allMatch(label -> line.contains(label + "=\"")));
        });
    }

    @Test
    void theManualNamesEveryMeterOfTheServer() throws IOException {
        server.post("/v1/ids", AS_SHOP);

        assertThat(Files.readString(Path.of("../docs/server.md")))
                .contains(found("(?<=# TYPE )sleet_server_\\w+(?<!_max)(?= )", scrape()));
    }

    private String scrape() {
        return server.get("/metrics", AS_SHOP).body();
    }

    private static List<String> found(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }
}
