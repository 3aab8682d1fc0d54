package dev.sleet.client;

import static dev.sleet.client.LocalServer.PATIENCE;
import static dev.sleet.client.LocalServer.TOKEN;
import static dev.sleet.client.SleetClientTest.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sleet.segment.IdDatabase;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a broken proxy might send in a server's place. */
class BadRepliesTest {
    private static final String OK = "HTTP/1.1 200 OK\r\n";
    private static final String RUNS = "{\"runs\":[{\"first\":\"666\",\"count\":1,\"stride\":1}]}";

    private final ServerSocket proxy = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final String address = "http://127.0.0.1:" + proxy.getLocalPort();

    BadRepliesTest() throws IOException {}

    private record Bad(String words, boolean retryable, String reply) {
        @Override
        public String toString() {
            return words;
        }
    }

    static Stream<Bad> replies() {
        return Stream.of(
                new Bad("cut short", true, OK + "\r\n" + RUNS.substring(0, RUNS.length() - 2)),
                new Bad("request failed", true, OK + "Transfer-Encoding: chunked\r\n\r\nff\r\n" + RUNS),
                new Bad("over 64 kB", true, OK + "\r\n" + RUNS + " ".repeat(Http.LONGEST_REPLY_BYTES)),
                new Bad("not JSON", true, OK + "\r\n<html>Log in, " + TOKEN + "</html>"),
                new Bad("request failed", true, "220 a mail server\r\n"),
                new Bad("502, with a body that is not Sleet's", true, "HTTP/1.1 502 Bad Gateway\r\n\r\n<h1>" + TOKEN),
                new Bad("302", false, "HTTP/1.1 302 Found\r\nLocation: /login\r\n\r\n" + RUNS),
                new Bad("(the token) is", false, "HTTP/1.1 403 No\r\n\r\n{\"detail\":\"" + TOKEN + "\\nis bad\"}"));
    }

    @AfterEach
    void stop() throws IOException {
        proxy.close();
    }

    @ParameterizedTest
    @MethodSource("replies")
    void itGivesNoValueButAClearError(Bad bad) {
        serve(bad.reply(), false);
        try (SleetClient sleet = SleetClient.builder(address)
                .token(TOKEN)
                .timeout(Duration.ofMillis(100))
                .build()) {
            // On a busy machine, the first calls end before the reply has come.
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertFails(sleet::nextId, bad.retryable(), address, bad.words()));
        }
    }

    @Test
    void theNextServerIsAskedInstead() {
        serve(OK + "\r\n" + RUNS.substring(1), false);
        try (IdDatabase db = IdDatabase.inMemory();
                LocalServer server = new LocalServer(db);
                SleetClient sleet = SleetClient.builder(address, server.address())
                        .token(TOKEN)
                        .timeout(PATIENCE)
                        .build()) {
            assertThat(sleet.key("parcel").nextId()).isOne();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {OK + "Header: ", OK + "\r\n", OK + "Content-Length: 60000\r\n\r\n"})
    void aReplyThatTricklesInIsGivenUp(String start) {
        serve(start, true);
        try (SleetClient sleet =
                SleetClient.builder(address).timeout(Duration.ofSeconds(1)).build()) {
            assertFails(sleet.number("order")::next, true, "did not answer in time");
            await("no thread still reads")
                    .atMost(PATIENCE)
                    .until(() -> Thread.getAllStackTraces().entrySet().stream()
                            .filter(thread -> thread.getKey().getName().equals("sleet-client-http"))
                            .flatMap(thread -> Stream.of(thread.getValue()))
                            .noneMatch(frame -> frame.getClassName().equals(Http.class.getName())));
        }
    }

    private void serve(String reply, boolean thenTrickle) {
        Thread thread = new Thread(() -> {
            while (!proxy.isClosed()) {
                try (Socket socket = proxy.accept()) {
                    new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8))
                            .lines()
                            .takeWhile(line -> !line.isEmpty())
                            .forEach(header -> {});
                    OutputStream output = socket.getOutputStream();
                    output.write(reply.getBytes(UTF_8));
                    while (thenTrickle) {
                        output.write('x');
                        Thread.sleep(20);
                    }
                } catch (IOException | InterruptedException | RuntimeException e) {
                    // The client has hung up, or the test has ended.
                }
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
