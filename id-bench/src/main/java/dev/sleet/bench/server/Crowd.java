package dev.sleet.bench.server;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sleet.bench.Login;
import dev.sleet.bench.Report;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Real keys, asked for one request at a time, while slow readers and a flood of unknown keys crowd the server. */
final class Crowd {
    private static final int SECONDS = 10;
    private static final int FLOOD_CONNECTIONS = 500;
    private static final String FLOOD = """
            local n = 0
            request = function()
              n = n + 1
              return wrk.format("POST", "/v1/keys/unknown-" .. n .. "/ids")
            end
            """;

    /** Between them they ask for 330 MB of replies, and read none. */
    private static final int SLOW_READERS = 300;

    private static final String UNREAD_REQUESTS =
            "POST /v1/ids?count=1000 HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(50);
    private static final int SMALL_RECEIVE_BUFFER_BYTES = 4_096;

    /** Each is asked for once, so that its first segment has to be loaded in among the unknown keys. */
    private static final int COLD_KEYS = 100;

    private static final long PAUSE_MILLIS = 20;

    private Crowd() {}

    private static final class Tally {
        long requests;
        long failed;
        long longestNanos;

        void ask(ServerProcess server, String key) throws InterruptedException {
            long startNanos = System.nanoTime();
            try {
                failed += server.send("POST", "/v1/keys/" + key + "/ids").statusCode() == 200 ? 0 : 1;
            } catch (IOException e) {
                failed++;
            }
            requests++;
            longestNanos = Math.max(longestNanos, System.nanoTime() - startNanos);
        }

        List<String> row(String name, boolean survived) {
            return List.of(
                    name,
                    Report.count(requests),
                    Report.count(failed),
                    Report.count(TimeUnit.NANOSECONDS.toMillis(longestNanos)),
                    Report.verdict(survived && requests > 0 && failed == 0));
        }
    }

    static void measure(Login login, Report report) throws IOException, InterruptedException {
        createColdKeys(login);
        Tally inUse = new Tally();
        Tally cold = new Tally();
        List<Socket> slowReaders = new ArrayList<>();
        try (ServerProcess server = new ServerProcess(login, Map.of())) {
            Wrk.start(server, "POST", "/v1/keys/" + Serving.KEY + "/ids", 2).finish();
            while (slowReaders.size() < SLOW_READERS) {
                slowReaders.add(slowReader(server));
            }
            Wrk flood = new Wrk(server, "/", FLOOD, FLOOD_CONNECTIONS, SECONDS);
            while (flood.isRunning()) {
                inUse.ask(server, Serving.KEY);
                if (cold.requests < COLD_KEYS) {
                    cold.ask(server, "cold-" + cold.requests);
                }
                Thread.sleep(PAUSE_MILLIS);
            }
            long unknownKeys = flood.finish().requests();
            boolean survived = server.hasKeptWithinItsMemory();
            report.paragraph(
                    "For %d s, %d connections asked for %s unknown keys, and %d more read none of their replies. %s The goal is that no request for a real key fails."
                            .formatted(
                                    SECONDS,
                                    FLOOD_CONNECTIONS,
                                    Report.count(unknownKeys),
                                    slowReaders.size(),
                                    survived
                                            ? "The server cut " + server.meter("limit=\"unsent_bytes\"")
                                                    + " of those off."
                                            : "**The server ran out of memory.**"));
            report.table(List.of("real key", "requests", "failed", "longest, ms", "goal"));
            report.row(inUse.row("one in use", survived));
            report.row(cold.row("one not used before", survived));
        } finally {
            for (Socket socket : slowReaders) {
                socket.close();
            }
        }
    }

    private static void createColdKeys(Login login) {
        try (IdDatabase database = login.open();
                SegmentAllocator keys = SegmentAllocator.builder(database).build()) {
            for (int i = 0; i < COLD_KEYS; i++) {
                keys.createKey("cold-" + i, 1);
            }
        }
    }

    private static Socket slowReader(ServerProcess server) throws IOException {
        Socket socket = new Socket();
        socket.setReceiveBufferSize(SMALL_RECEIVE_BUFFER_BYTES);
        socket.connect(
                new InetSocketAddress(server.uri().getHost(), server.uri().getPort()));
        socket.getOutputStream().write(UNREAD_REQUESTS.getBytes(US_ASCII));
        return socket;
    }
}
