package dev.sleet.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A fresh JVM for one subject, so that none inherits another's heap, threads or compiled code. */
public final class ChildJvm implements AutoCloseable {
    static final String LOG_LEVEL = "org.slf4j.simpleLogger.defaultLogLevel";

    /**
     * For every measured JVM. The collector is named because the default depends on the machine, and the heap is
     * touched first so that page faults are no part of a batch's cost. Warnings are off because CosId logs a stack trace
     * for each call in a rollback, which would be most of its latency.
     */
    public static final List<String> OPTIONS =
            List.of("-Xms256m", "-Xmx2g", "-XX:+AlwaysPreTouch", "-XX:+UseG1GC", "-D" + LOG_LEVEL + "=error");

    private static final long LIMIT_MINUTES = 15;

    private final String name;
    private final Process process;
    private final BufferedReader output;

    public ChildJvm(Class<?> main, Login login, Map<String, String> environment, List<String> arguments)
            throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(OPTIONS);
        command.addAll(List.of(login.toJvmOption(), "-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(Redirect.INHERIT);
        builder.environment().putAll(environment);
        this.name = main.getSimpleName() + " " + arguments;
        this.process = builder.start();
        this.output = process.inputReader(UTF_8);
        CompletableFuture.delayedExecutor(LIMIT_MINUTES, TimeUnit.MINUTES).execute(process::destroyForcibly);
    }

    /** Waits for the child's next line, which has to be this one. */
    public void expect(String line) throws IOException {
        String read = output.readLine();
        if (!line.equals(read)) {
            throw new IllegalStateException(
                    name + " wrote " + read + " in place of " + line + ". See its error above.");
        }
    }

    /** Waits for the child to succeed, and returns the rest of its output. */
    public List<String> finish() throws InterruptedException {
        List<String> lines = output.lines().toList();
        if (process.waitFor() != 0) {
            throw new IllegalStateException(name + " failed with the error above, or was ended after " + LIMIT_MINUTES
                    + " minutes (status=" + process.exitValue() + ").");
        }
        return lines;
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
