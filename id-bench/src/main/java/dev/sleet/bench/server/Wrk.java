package dev.sleet.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One run of the load generator wrk, which ends by itself after its seconds. */
final class Wrk {
    static final int CONNECTIONS = 32;

    private static final String RESULT = "result ";

    /** Counts a timeout, a broken connection and any status from 400 up as a failure. */
    private static final String PRINT_RESULT = """
            done = function(summary, latency)
              local e = summary.errors
              print(string.format("result %d %d %d %d %d", summary.requests, summary.duration,
                e.connect + e.read + e.write + e.status + e.timeout, latency:percentile(99), latency.max))
            end
            """;

    private final Path script = Files.createTempFile("sleet-wrk", ".lua");
    private final Process process;

    record Result(long requests, long durationMicros, long failed, long p99Micros, long longestMicros) {
        double perSecond() {
            return requests * 1e6 / durationMicros;
        }
    }

    /** @param lua what makes the requests */
    Wrk(ServerProcess server, String path, String lua, int connections, int seconds) throws IOException {
        Files.writeString(script, lua + "\n" + PRINT_RESULT);
        List<String> command = List.of(
                "wrk",
                "-t1",
                "-c" + connections,
                "-d" + seconds + "s",
                "-s",
                script.toString(),
                server.uri().resolve(path).toString());
        try {
            this.process = new ProcessBuilder(command).redirectErrorStream(true).start();
        } catch (IOException e) {
            Files.delete(script);
            throw new IOException("wrk could not be started. Install it: apt-get install wrk", e);
        }
    }

    /** Starts to send one request over and over. */
    static Wrk start(ServerProcess server, String method, String path, int seconds) throws IOException {
        return new Wrk(server, path, "wrk.method = '" + method + "'", CONNECTIONS, seconds);
    }

    boolean isRunning() {
        return process.isAlive();
    }

    Result finish() throws IOException {
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        Files.delete(script);
        int start = output.lastIndexOf(RESULT);
        if (start < 0) {
            throw new IllegalStateException("wrk gave no result: " + output);
        }
        long[] figures = List.of(
                        output.substring(start + RESULT.length()).strip().split(" ", -1))
                .stream()
                .mapToLong(Long::parseLong)
                .toArray();
        return new Result(figures[0], figures[1], figures[2], figures[3], figures[4]);
    }
}
