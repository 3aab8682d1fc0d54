package dev.sleet.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;

import dev.sleet.cli.Sleet;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The real command {@code sleet serve}, in a JVM of its own. */
final class ServerProcess implements AutoCloseable {
    private static final String BANNER = "Serving on ";

    final URI uri;

    private final Process process;

    ServerProcess(TestDatabase database, int port, String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dorg.slf4j.simpleLogger.log.dev.sleet=error",
                "-cp",
                System.getProperty("java.class.path"),
                Sleet.class.getName(),
                "serve",
                "--port=" + port));
        command.addAll(List.of(options));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(Redirect.INHERIT);
        builder.environment().keySet().removeIf(name -> name.startsWith("SLEET_"));
        builder.environment()
                .putAll(Map.of(
                        "SLEET_URL", database.url(),
                        "SLEET_USER", database.user(),
                        "SLEET_PASSWORD", database.password(),
                        "SLEET_TOKEN", LocalServer.TOKEN,
                        "SLEET_SECRET", "what-scrambles-the-numbers"));
        process = builder.start();
        CompletableFuture.delayedExecutor(5, MINUTES).execute(process::destroyForcibly);
        String line = process.inputReader(UTF_8).readLine();
        if (line == null || !line.startsWith(BANNER)) {
            close();
            throw new IllegalStateException("The server did not start. See its error above.");
        }
        uri = URI.create(line.substring(BANNER.length()));
    }

    /** Stops it with SIGTERM. */
    void stop() {
        process.destroy();
        process.onExit().join();
    }

    /** Ends it as {@code kill -9} does. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
