package dev.sleet.bench.failover;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sleet.bench.Login;
import dev.sleet.testkit.DatabaseProcess;
import dev.sleet.testkit.Patience;
import dev.sleet.testkit.Relay;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** A running {@link ServiceJvm}, and the relay that stands for its network and for the database's address. */
final class Service implements AutoCloseable {
    private final String name;
    private final Findings findings;
    private final Relay relay;
    private final Process process;
    private final PrintWriter orders;
    private final CompletableFuture<?> heard;
    private final Set<Source> servedBy = ConcurrentHashMap.newKeySet();
    private volatile boolean holdsLease;

    /** What sets one service apart from another, besides its database. */
    record Settings(Duration segmentLifetime, int firstWorker, Map<String, String> environment) {}

    Service(String name, TestDatabase database, Settings settings, Findings findings) throws IOException {
        this.name = name;
        this.findings = findings;
        this.relay = database.relay();
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx64m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-UsePerfData",
                        "-XX:+DisplayVMOutputToStderr",
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
                        new Login(database.urlThrough(relay), database.name(), database.password()).toJvmOption(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        ServiceJvm.class.getName(),
                        settings.segmentLifetime().toString(),
                        Integer.toString(settings.firstWorker()))
                .redirectError(Redirect.INHERIT);
        builder.environment().putAll(settings.environment());
        this.process = builder.start();
        this.orders = new PrintWriter(process.outputWriter(UTF_8), true);
        this.heard = CompletableFuture.runAsync(
                () -> process.inputReader(UTF_8).lines().forEach(this::hear), task -> new Thread(task, name).start());
    }

    boolean holdsLease() {
        return holdsLease;
    }

    void order(Order order) {
        orders.println(order);
    }

    /** Returns once each source that draws by itself has given this service a further ID. */
    void awaitServing() {
        servedBy.clear();
        for (Source source : Source.values()) {
            if (source.isSteady()) {
                awaitIdFrom(source);
            }
        }
    }

    /** Returns once the service has an ID from a source that is not steady. */
    void draw(Source source, int round) {
        servedBy.remove(source);
        orders.println(Order.DRAW + " " + source + " " + round);
        awaitIdFrom(source);
    }

    /** Sends the service's new connections to this server, as when the database's address moves. */
    void turnTo(DatabaseProcess server) {
        relay.retarget("127.0.0.1", server.port());
    }

    /** Leaves the service running, and never lets it reach a database again. */
    void cutOff() {
        relay.refuse();
    }

    /** Has the service close its generators and exit, which releases its lease. */
    void shutDown() {
        orders.close();
        Patience.await(name + " to exit", () -> !process.isAlive());
        close();
        if (process.exitValue() != 0) {
            throw crashed();
        }
    }

    /** Ends the service as {@code kill -9} does. It must not have ended by itself. */
    void kill() {
        requireAlive();
        close();
    }

    /** Signals through the handle, since the process's own method would also discard its unread output. */
    @Override
    public void close() {
        process.toHandle().destroyForcibly();
        process.onExit().join();
        relay.close();
        heard.join();
    }

    @Override
    public String toString() {
        return name;
    }

    private void awaitIdFrom(Source source) {
        Patience.await(name + " to get an ID from " + source, () -> {
            requireAlive();
            return servedBy.contains(source);
        });
    }

    private void requireAlive() {
        if (!process.isAlive()) {
            throw crashed();
        }
    }

    private IllegalStateException crashed() {
        return new IllegalStateException(
                name + " exited with status " + process.exitValue() + ". See its error above.");
    }

    private void hear(String line) {
        String[] fields = line.split("\t", -1);
        switch (Note.valueOf(fields[0])) {
            case IDS -> {
                Source source = Source.valueOf(fields[1]);
                findings.issued(new Findings.Range(
                        name,
                        source,
                        Integer.parseInt(fields[2]),
                        Long.parseLong(fields[3]),
                        Long.parseLong(fields[4])));
            }
            case SERVED -> servedBy.add(Source.valueOf(fields[1]));
            case LEASE -> holdsLease = Boolean.parseBoolean(fields[1]);
            case FAILED -> findings.failed(name, Boolean.parseBoolean(fields[2]), fields[3]);
            case EVENT -> findings.event(name, fields[1], fields[2]);
        }
    }
}
