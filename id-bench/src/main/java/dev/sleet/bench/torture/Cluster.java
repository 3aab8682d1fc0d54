package dev.sleet.bench.torture;

import dev.sleet.bench.FakeClock;
import dev.sleet.hybrid.Mode;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.testkit.MySqlProcess;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/** A private MySQL and the hosts that share it. There is one worker ID too few, so a node is always waiting for one. */
final class Cluster implements AutoCloseable {
    /** For anything that has to happen. It covers the longest hold-off after a relapse, on a busy machine. */
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Path faketime = FakeClock.findLibrary();
    private final MySqlProcess mySql = MySqlProcess.start();
    private final List<Host> hosts = new CopyOnWriteArrayList<>();

    /** A running node exits when its input ends, but a stopped one would outlive an interrupted run. */
    private final Thread exitHook = new Thread(() -> hosts.forEach(Host::close));

    Cluster() {
        Runtime.getRuntime().addShutdownHook(exitHook);
    }

    void start(int nodes, Path directory, long seed) throws IOException, InterruptedException {
        TestDatabase database = mySql.createDatabase();
        try (IdDatabase ids = IdDatabase.connect(database.url(), database.user(), database.password())) {
            ids.migrate();
            SegmentAllocator segments = SegmentAllocator.builder(ids).build();
            for (Source source : Source.values()) {
                if (source.isKey()) {
                    segments.createKey(source.label(), 1);
                }
            }
        }
        Host.Site site = new Host.Site(directory, faketime, database, nodes - 1, seed);
        for (int number = 0; number < nodes; number++) {
            hosts.add(new Host(number, site));
        }
        await(
                "all nodes to start",
                () -> hosts.stream().allMatch(host -> host.current().isRunning()));
    }

    MySqlProcess mySql() {
        return mySql;
    }

    List<Host> hosts() {
        return List.copyOf(hosts);
    }

    List<Incarnation> incarnations() {
        return hosts.stream().flatMap(host -> host.incarnations().stream()).toList();
    }

    long drawn() {
        return incarnations().stream().mapToLong(Incarnation::drawn).sum();
    }

    /** Returns whether every worker ID is held by a node in {@code SNOWFLAKE}. */
    boolean isBackToNormal() {
        long workersInUse = hosts.stream()
                .flatMap(host -> host.current().state().stream())
                .filter(state -> state.mode() == Mode.SNOWFLAKE)
                .map(Incarnation.State::worker)
                .distinct()
                .count();
        return workersInUse == hosts.size() - 1;
    }

    /** Waits for a condition, and throws if a node crashes or it does not come about. */
    void await(String what, BooleanSupplier condition) throws InterruptedException {
        long began = System.nanoTime();
        hosts.forEach(Host::check);
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - began > PATIENCE.toNanos()) {
                throw new IllegalStateException("Waited " + PATIENCE.toSeconds() + " s for " + what + ".");
            }
            Thread.sleep(20);
            hosts.forEach(Host::check);
        }
    }

    @Override
    public void close() {
        hosts.forEach(Host::close);
        mySql.close();
        Runtime.getRuntime().removeShutdownHook(exitHook);
    }
}
