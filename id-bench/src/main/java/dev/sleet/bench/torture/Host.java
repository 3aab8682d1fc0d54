package dev.sleet.bench.torture;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sleet.bench.FakeClock;
import dev.sleet.testkit.Relay;
import dev.sleet.testkit.TestDatabase;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** The machine of one node: a clock, a link to the database, and one process at a time. */
final class Host implements AutoCloseable {
    private final int number;
    private final Site site;
    private final FakeClock clock;
    private final Relay relay;
    private final List<Incarnation> incarnations = new CopyOnWriteArrayList<>();
    private volatile Launched current;

    /** What all hosts share. */
    record Site(Path directory, Path faketime, TestDatabase database, int workers, long seed) {}

    private record Launched(Process process, Incarnation incarnation, CompletableFuture<?> heard) {}

    Host(int number, Site site) throws IOException {
        this.number = number;
        this.site = site;
        this.clock = new FakeClock(site.faketime(), site.directory().resolve("clock-" + number));
        this.relay = site.database().relay();
        this.current = launch();
    }

    int number() {
        return number;
    }

    FakeClock clock() {
        return clock;
    }

    Relay relay() {
        return relay;
    }

    Incarnation current() {
        return current.incarnation();
    }

    List<Incarnation> incarnations() {
        return List.copyOf(incarnations);
    }

    void restart() throws IOException {
        current = launch();
    }

    /** Sends SIGKILL through the handle, since the process's own method would also discard its unread output. */
    void kill() {
        current().expectEnd();
        current.process().toHandle().destroyForcibly();
        awaitEnd();
    }

    /** Has the process close its generators and exit. */
    void shutDown() throws IOException, InterruptedException {
        Launched closing = current;
        closing.incarnation().expectEnd();
        closing.process().getOutputStream().close();
        if (!closing.process().waitFor(Cluster.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw new IllegalStateException(closing.incarnation() + " did not exit. A call or close() hangs.");
        }
        awaitEnd();
        if (closing.process().exitValue() != 0) {
            throw crashed(closing);
        }
    }

    /** Sends SIGSTOP, and returns the time to pass to {@link #resume}. Only time between the signals counts as stopped. */
    long stop() throws IOException, InterruptedException {
        signal("STOP");
        return System.nanoTime();
    }

    void resume(long stoppedAt) throws IOException, InterruptedException {
        current().stopped(new Span(stoppedAt, System.nanoTime()));
        signal("CONT");
    }

    /** Throws if the process has ended by itself, or its output could not be read. */
    void check() {
        Launched seen = current;
        if (seen.heard().isCompletedExceptionally()) {
            seen.heard().join();
        }
        if (!seen.process().isAlive() && !seen.incarnation().isEndExpected()) {
            throw crashed(seen);
        }
    }

    private static IllegalStateException crashed(Launched launched) {
        return new IllegalStateException(launched.incarnation() + " exited with status "
                + launched.process().exitValue() + ". See " + logOf(launched.incarnation()));
    }

    private void awaitEnd() {
        current.process().onExit().join();
        current.heard().join();
        current().ended(System.nanoTime());
    }

    private void signal(String name) throws IOException, InterruptedException {
        String command = "kill -" + name + " " + current.process().pid();
        if (new ProcessBuilder("sh", "-c", command).inheritIO().start().waitFor() != 0) {
            throw new IllegalStateException("Could not send SIG" + name + " to " + current());
        }
    }

    private Launched launch() throws IOException {
        String name = "node-" + number + "." + (incarnations.size() + 1);
        Path directory = Files.createDirectory(site.directory().resolve(name));
        Incarnation incarnation = new Incarnation(number, directory, System.nanoTime());
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx128m",
                        "-XX:+UseSerialGC",
                        "-XX:-UsePerfData",
                        "-XX:+DisplayVMOutputToStderr",
                        "-Dorg.slf4j.simpleLogger.showDateTime=true",
                        "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd HH:mm:ss.SSS",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Node.class.getName(),
                        directory.toString(),
                        Integer.toString(site.workers()),
                        Long.toString(31 * site.seed() + name.hashCode()))
                .redirectError(logOf(incarnation).toFile());
        builder.environment().remove("FAKETIME");
        builder.environment().putAll(clock.environment());
        builder.environment().put(Node.URL_VARIABLE, site.database().urlThrough(relay));
        builder.environment().put(Node.USER_VARIABLE, site.database().user());
        builder.environment().put(Node.PASSWORD_VARIABLE, site.database().password());
        Process process = builder.start();
        incarnations.add(incarnation);
        BufferedReader output = process.inputReader(UTF_8);
        CompletableFuture<?> heard = CompletableFuture.runAsync(
                () -> output.lines().forEach(incarnation::accept), task -> new Thread(task, name).start());
        return new Launched(process, incarnation, heard);
    }

    private static Path logOf(Incarnation incarnation) {
        return incarnation.directory().resolve("log");
    }

    @Override
    public void close() {
        current.process().destroyForcibly().onExit().join();
        relay.close();
    }
}
