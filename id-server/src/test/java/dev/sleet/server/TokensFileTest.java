package dev.sleet.server;

import static dev.sleet.server.Problems.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokensFileTest {
    private static final String OLD = "old-0123456789abcdef";
    private static final String NEW = "new-0123456789abcdef";
    private static final String MASTER = "all-0123456789abcdef";

    @TempDir
    Path folder;

    @Test
    void eachRightOpensItsRoutesAndNoOthers() throws IOException {
        Map<String, List<String>> routesByRight = Map.of(
                "ids", List.of("POST /v1/ids", "POST /v1/runs", "GET /api/snowflake/get/order"),
                "key:order",
                        List.of("POST /v1/keys/Order/ids", "POST /v1/keys/order/runs", "GET /api/segment/get/order"),
                "key:eu/*", List.of("POST /v1/keys/eu%2Frefund/ids", "POST /v1/keys/eu/refund/runs"),
                "number:ticket", List.of("POST /v1/numbers/ticket"),
                "key:ticket", List.of(),
                "read",
                        List.of(
                                "GET /v1/status",
                                "GET /v1/keys",
                                "GET /v1/ids/42",
                                "GET /metrics",
                                "GET /decodeSnowflakeId"));
        List<String> rights = List.copyOf(routesByRight.keySet());
        Path file = Files.write(
                folder.resolve("tokens"),
                rights.stream()
                        .map(right -> "team " + OLD + rights.indexOf(right) + " " + right)
                        .toList());

        try (TestServer server =
                TestServer.inMemory(IdServer.builder().tokensFile(file).token(MASTER))) {
            server.keys.createKey("eu/refund", 1);
            routesByRight.forEach((needed, routes) -> routes.forEach(route -> {
                assertThat(send(server, route, MASTER).statusCode()).as(route).isEqualTo(200);
                for (String held : rights) {
                    assertThat(send(server, route, OLD + rights.indexOf(held)).statusCode())
                            .as("%s with the right %s", route, held)
                            .isEqualTo(held.equals(needed) ? 200 : 403);
                }
            }));
            assertProblem(
                    send(server, "POST /v1/keys/order/ids", OLD + rights.indexOf("ids")), 403, "team", "key:order");
        }
    }

    @Test
    void aRotationFailsNoRequestAndABrokenFileKeepsTheLastGoodOne() throws IOException {
        Path file = Files.writeString(folder.resolve("tokens"), "shop " + OLD + " ids read");
        try (TestServer server = TestServer.inMemory(IdServer.builder().tokensFile(file))) {
            Files.writeString(file, "shop " + OLD + " ids read\nshop " + NEW + " ids read");
            await().atMost(TestServer.PATIENCE).until(() -> isLetIn(server, NEW) || !isLetIn(server, OLD));
            assertThat(isLetIn(server, OLD)).isTrue();

            Files.writeString(file, "shop " + NEW + " ids read");
            await().atMost(TestServer.PATIENCE).until(() -> !isLetIn(server, OLD) || !isLetIn(server, NEW));
            assertThat(isLetIn(server, NEW)).isTrue();

            Files.writeString(file, "shop " + OLD + " idz");
            await().atMost(TestServer.PATIENCE)
                    .until(() -> send(server, "GET /metrics", NEW).body().contains("broken{file=\"tokens\"} 1"));
            assertThat(isLetIn(server, OLD)).isFalse();
        }
    }

    @Test
    void aFileThatIsMissingAtTheStartStopsIt() {
        assertThatIllegalArgumentException()
                .isThrownBy(IdServer.builder().port(0).tokensFile(folder.resolve("typo"))::listen)
                .withMessageContainingAll("typo", "exists");
    }

    private static boolean isLetIn(TestServer server, String token) {
        return send(server, "POST /v1/ids", token).statusCode() == 200;
    }

    private static HttpResponse<String> send(TestServer server, String route, String token) {
        String[] methodAndPath = route.split(" ", -1);
        return server.send(methodAndPath[0], methodAndPath[1], "", "Authorization", "Bearer " + token)
                .join();
    }
}
