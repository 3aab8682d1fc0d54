package dev.sleet.server;

import static dev.sleet.server.Problems.assertProblem;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sleet.segment.IdDatabase;
import dev.sleet.server.internal.http.Limits;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class LimitsTest {
    private static final Duration NEVER_IDLE = Duration.ofHours(1);
    private static final byte[] PROBE = "GET /health/live HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(US_ASCII);

    @Test
    void aRequestThatIsTooLargeIsRefused() throws IOException {
        try (TestServer server = TestServer.inMemory(IdServer.builder())) {
            assertThat(server.exchange(
                            "POST /v1/keys/" + "k".repeat(4_100) + "/ids HTTP/1.1\r\nHost: localhost\r\n\r\n"))
                    .contains(" 414 ", "4096 bytes");
            assertThat(server.exchange(
                            "POST /v1/ids HTTP/1.1\r\nHost: localhost\r\nX: " + "x".repeat(8_200) + "\r\n\r\n"))
                    .contains(" 431 ", "8192 bytes");
            assertThat(server.exchange("POST /v1/ids HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999\r\n\r\n"))
                    .contains(" 413 ", "1024 bytes");
            assertThat(server.exchange(
                            "POST /v1/ids HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n500\r\n"
                                    + " ".repeat(0x500) + "\r\n"))
                    .contains(" 413 ");
            assertProblem(server.post("/v1/keys/order/ids?count=1001"), 400, "1000");
        }
    }

    @Test
    void atTheLimitTheIdlestConnectionMakesWayForANewOne() throws IOException {
        try (TestServer server = limitedTo(new Limits(2, NEVER_IDLE, 1 << 20, 10, 10));
                Socket busy = server.connect();
                Socket idle = server.connect()) {
            assertAnswers(idle);
            assertAnswers(busy);

            assertThat(server.meter("limit=\"connections\"")).isOne();
            assertThat(idle.getInputStream().read()).isEqualTo(-1);
            assertAnswers(busy);
        }
    }

    @Test
    void aClientThatTricklesItsRequestCountsAsIdle() throws IOException {
        try (TestServer server = limitedTo(new Limits(10, Duration.ofMillis(500), 1 << 20, 10, 10));
                Socket socket = server.connect()) {
            OutputStream out = socket.getOutputStream();
            out.write("POST /v1/ids HTTP/1.1\r\nX: ".getBytes(US_ASCII));

            await().atMost(TestServer.PATIENCE).until(() -> isBroken(out));
        }
    }

    @Test
    void aClientThatReadsNothingIsCutOffAndOthersAreServed() throws IOException {
        try (TestServer server = limitedTo(new Limits(10, NEVER_IDLE, 50_000, 10, 10));
                Socket reader = server.connect();
                Socket deaf = server.connect()) {
            assertAnswers(reader);
            String request = "POST /v1/ids?count=1000 HTTP/1.1\r\nHost: localhost\r\n\r\n";
            deaf.getOutputStream().write(request.repeat(1_000).getBytes(US_ASCII));

            await().atMost(TestServer.PATIENCE).until(() -> server.meter("limit=\"unsent_bytes\"") == 1);
            await().atMost(TestServer.PATIENCE).until(() -> isBroken(deaf.getOutputStream()));
            assertAnswers(reader);
        }
    }

    @Test
    void repliesThatAreReadCountForNothing() {
        try (TestServer server = limitedTo(new Limits(10, NEVER_IDLE, 100_000, 10, 10))) {
            for (int i = 0; i < 20; i++) {
                assertThat(server.post("/v1/ids?count=1000").statusCode()).isEqualTo(200);
            }
            assertThat(server.meter("limit=\"unsent_bytes\"")).isZero();
        }
    }

    @Test
    void allSpellingsOfAKeyShareOneLimitOnWaitingCalls() {
        try (TestDatabase database = Engine.MYSQL.create();
                Relay relay = database.relay();
                TestServer server = new TestServer(
                        IdDatabase.connect(database.urlThrough(relay), database.user(), database.password()),
                        IdServer.builder().limits(new Limits(10, NEVER_IDLE, 1 << 20, 10, 1)),
                        generator -> generator,
                        allocator -> allocator)) {
            server.keys.createKey("order", 1);
            relay.blackHole();
            var waiting = server.send("POST", "/v1/keys/order/ids", "");
            await().atMost(TestServer.PATIENCE).until(() -> server.meter("calls_waiting") == 1);

            assertProblem(server.post("/v1/keys/%20ORDER/ids"), 503, "Too many calls");
            assertThat(waiting).isNotDone();
            relay.refuse();
        }
    }

    private static TestServer limitedTo(Limits limits) {
        return TestServer.inMemory(IdServer.builder().limits(limits));
    }

    private static void assertAnswers(Socket socket) throws IOException {
        socket.getOutputStream().write(PROBE);
        StringBuilder reply = new StringBuilder();
        while (reply.indexOf("}") < 0) {
            int next = socket.getInputStream().read();
            assertThat(next).as("the byte after %s", reply).isNotNegative();
            reply.append((char) next);
        }
        assertThat(reply).contains("200 OK");
    }

    private static boolean isBroken(OutputStream out) {
        try {
            out.write('x');
            return false;
        } catch (IOException closedByServer) {
            return true;
        }
    }
}
