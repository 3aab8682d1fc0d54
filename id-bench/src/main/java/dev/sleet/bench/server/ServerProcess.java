package dev.sleet.bench.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sleet.bench.Login;
import dev.sleet.cli.Sleet;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** The real command {@code sleet serve}, in a JVM of its own with a heap of 128 MB. */
final class ServerProcess implements AutoCloseable {
    private static final String BANNER = "Serving on ";
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(5);
    private static final long LONGEST_LIFE_MINUTES = 5;

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Path log = Files.createTempFile("sleet-serve", ".log");
    private final AtomicLong replies = new AtomicLong();
    private final Process process;
    private final URI uri;

    ServerProcess(Login login, Map<String, String> environment) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder builder = new ProcessBuilder(
                        java,
                        "-Xmx128m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Sleet.class.getName(),
                        "serve",
                        "--port",
                        "0")
                .redirectError(log.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("SLEET_"));
        builder.environment().putAll(environment);
        builder.environment()
                .putAll(Map.of(
                        "SLEET_URL", login.url(), "SLEET_USER", login.user(), "SLEET_PASSWORD", login.password()));
        this.process = builder.start();
        CompletableFuture.delayedExecutor(LONGEST_LIFE_MINUTES, TimeUnit.MINUTES)
                .execute(process::destroyForcibly);
        String line = process.inputReader(UTF_8).readLine();
        if (line == null || !line.startsWith(BANNER)) {
            kill();
            throw new IllegalStateException("The server did not start: " + Files.readString(log));
        }
        this.uri = URI.create(line.substring(BANNER.length()));
    }

    URI uri() {
        return uri;
    }

    HttpResponse<String> send(String method, String path) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(uri.resolve(path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .header("Accept", "text/plain")
                .timeout(REQUEST_TIMEOUT)
                .build();
        HttpResponse<String> reply = client.send(request, HttpResponse.BodyHandlers.ofString());
        replies.incrementAndGet();
        return reply;
    }

    /** Returns how many requests of {@link #send} it has answered. */
    long replies() {
        return replies.get();
    }

    /** Returns the value of the series whose line in /metrics contains the text. */
    long meter(String text) throws IOException, InterruptedException {
        String line = send("GET", "/metrics")
                .body()
                .lines()
                .filter(each -> !each.startsWith("#") && each.contains(text))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("The server has no meter with " + text));
        return (long) Double.parseDouble(line.substring(line.lastIndexOf(' ')));
    }

    /** Returns whether it still runs, and has had no trouble with memory, on the heap or off it. */
    boolean hasKeptWithinItsMemory() throws IOException {
        return process.isAlive() && !Files.readString(log).contains("MemoryError");
    }

    /** Ends it as {@code kill -9} does. */
    void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() throws IOException {
        kill();
        Files.delete(log);
    }
}
