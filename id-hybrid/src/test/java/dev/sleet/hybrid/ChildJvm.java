package dev.sleet.hybrid;

import dev.sleet.segment.IdDatabase;
import dev.sleet.testkit.TestDatabase;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A real JVM on the tests' class path. It is killed on close, or after two minutes. */
final class ChildJvm implements AutoCloseable {
    private final Process process;
    private final BufferedReader output;

    ChildJvm(TestDatabase sql, List<String> options, Class<?> main, String scenario) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        command.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=off");
        command.addAll(options);
        command.addAll(List.of(main.getName(), scenario));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment()
                .putAll(Map.of(
                        "CLASSPATH", System.getProperty("java.class.path"),
                        "CHILD_URL", sql.url(),
                        "CHILD_USER", sql.user(),
                        "CHILD_PASSWORD", sql.password()));
        process = builder.start();
        output = process.inputReader();
        CompletableFuture.delayedExecutor(2, TimeUnit.MINUTES).execute(this::close);
    }

    /** In the child, connects to the database that the parent named. */
    static IdDatabase connect() {
        return IdDatabase.connect(
                System.getenv("CHILD_URL"), System.getenv("CHILD_USER"), System.getenv("CHILD_PASSWORD"));
    }

    /** Returns the lines that the child prints, until it ends. */
    Stream<String> lines() {
        return output.lines();
    }

    int exitCode() {
        return process.onExit().join().exitValue();
    }

    /** Sends SIGKILL, and leaves what the child had printed to be read. */
    @Override
    public void close() {
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }
}
