package dev.sleet.server;

import static dev.sleet.server.Problems.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sleet.core.RollbackPolicy;
import dev.sleet.segment.IdDatabase;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import dev.sleet.testkit.TestDatabase;
import io.vertx.core.json.JsonObject;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The server through a clock fault, an outage of its database, and its own end. */
class FaultsTest {

    @Test
    void aRollbackFailsNoRequestAndShowsInTheStatusWithAdvice() {
        try (TestServer server = TestServer.inMemory(IdServer.builder())) {
            long before = nextId(server);
            server.clock.step(Duration.ofHours(-1));

            assertThat(nextId(server)).isGreaterThan(before);
            await().atMost(TestServer.PATIENCE).untilAsserted(() -> {
                JsonObject status = server.status();
                assertThat(status.getJsonObject("verdict").getString("level")).isEqualTo("warning");
                assertThat(status.getJsonArray("modes").getJsonObject(0).getString("mode"))
                        .isEqualTo("SEGMENT");
                assertThat(status.getJsonObject("advice").fieldNames()).contains("CLOCK_ROLLBACK");
            });
            assertThat(server.get("/health/ready").statusCode()).isEqualTo(200);
            assertThat(server.meter("code=\"CLOCK_ROLLBACK\"")).isOne();
        }
    }

    @Test
    void aServerThatCannotIssueIsUnreadyButLive() {
        try (TestServer server = new TestServer(
                IdDatabase.inMemory(),
                IdServer.builder(),
                generator -> generator.rollbackPolicy(RollbackPolicy.strict()),
                allocator -> allocator)) {
            nextId(server);
            server.clock.step(Duration.ofHours(-1));

            assertProblem(server.post("/v1/ids"), 503, "clock");
            assertThat(server.get("/api/snowflake/get/any").statusCode()).isEqualTo(500);
            assertProblem(server.get("/health/ready"), 503, "cannot issue");
            assertThat(server.get("/health/live").statusCode()).isEqualTo(200);
        }
    }

    @Test
    void inAnOutageWhatIsInMemoryIsServedAndShown() {
        try (TestDatabase database = Engine.MYSQL.create();
                Relay relay = database.relay();
                TestServer server = new TestServer(
                        IdDatabase.connect(database.urlThrough(relay), database.user(), database.password()),
                        IdServer.builder(),
                        generator -> generator,
                        allocator -> allocator.callTimeout(Duration.ofMillis(200)))) {
            server.keys.createKey("order", 1);
            server.keys.createKey("cold", 1);
            server.keys.warm("order");
            await().atMost(TestServer.PATIENCE).until(() -> server.status().getJsonObject("fleet") != null);

            relay.refuse();

            assertProblem(server.post("/v1/keys/cold/ids"), 503, "cold");
            assertThat(server.post("/v1/keys/order/ids").body()).isEqualTo("{\"ids\":[\"1\"]}");
            assertThat(nextId(server)).isPositive();
            assertThat(server.get("/health/ready").statusCode()).isEqualTo(200);
            await().atMost(TestServer.PATIENCE)
                    .until(() -> server.status().getJsonObject("database").getBoolean("failing"));
            assertThat(server.status().getJsonObject("fleet").encode()).contains("holder");
            JsonObject page = new JsonObject(server.get("/v1/keys").body());
            assertThat(page.getString("databaseError")).isNotBlank();
            assertThat(page.getJsonArray("keys")).singleElement().asString().contains("order", "idsBuffered");
        }
    }

    @Test
    void aWaitingCallHoldsNobodyUpAndIsFinishedBeforeTheServerStops() throws SQLException {
        try (TestDatabase database = Engine.MYSQL.create();
                TestServer server = new TestServer(
                        IdDatabase.connect(database.url(), database.user(), database.password()),
                        IdServer.builder(),
                        generator -> generator,
                        allocator -> allocator);
                Connection locker = database.connect();
                Statement lock = locker.createStatement()) {
            server.keys.createKey("locked", 1);
            locker.setAutoCommit(false);
            lock.execute("SELECT * FROM id_segment WHERE name = 'locked' FOR UPDATE");
            CompletableFuture<HttpResponse<String>> waiting = server.send("POST", "/v1/keys/locked/ids", "");
            await().atMost(TestServer.PATIENCE).until(() -> server.meter("sleet_server_calls_waiting") == 1);
            assertThat(nextId(server)).isPositive();

            CompletableFuture<Void> stopped =
                    CompletableFuture.runAsync(server.server::close, task -> new Thread(task).start());
            await().atMost(TestServer.PATIENCE)
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> server.send("GET", "/health/live", "")
                            .handle((reply, refused) -> refused != null)
                            .join());
            assertThat(waiting).isNotDone();
            locker.commit();

            assertThat(waiting.join().body()).isEqualTo("{\"ids\":[\"1\"]}");
            stopped.join();
        }
    }

    private static long nextId(TestServer server) {
        return Long.parseLong(
                server.post("/v1/ids", "Accept", "text/plain").body().strip());
    }
}
