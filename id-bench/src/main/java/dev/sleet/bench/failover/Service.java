package dev.sleet.bench.failover;

import dev.sleet.core.IdGenerator;
import dev.sleet.core.IdListener;
import dev.sleet.core.SetupException;
import dev.sleet.core.UnavailableException;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.NumberGenerator;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.testkit.DatabaseProcess;
import dev.sleet.testkit.Patience;
import dev.sleet.testkit.Relay;
import dev.sleet.testkit.TestDatabase;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/**
 * One service, which uses only Sleet's public API and reports every ID that it is given. It has its own {@link
 * IdDatabase}, and its own relay that stands for its network and for the database's address. So the database cannot tell
 * it from a process, and hundreds can start in a run.
 */
final class Service implements AutoCloseable {
    static final int WORKER_IDS = 4;

    /** Short, since a fence holds all claims for the horizon plus the skew, and a run waits that out. */
    static final Duration LEASE_HORIZON = Duration.ofSeconds(12);

    private static final Duration MAX_CLOCK_SKEW = Duration.ofSeconds(1);
    private static final Duration RENEW_EVERY = Duration.ofSeconds(2);

    private final String name;
    private final Findings findings;
    private final Relay relay;
    private final IdDatabase database;
    private final SegmentAllocator segments;
    private final HybridIdGenerator generator;
    private final HybridIdGenerator lane;
    private final List<Thread> callers = new ArrayList<>();
    private final Set<Source> servedBy = ConcurrentHashMap.newKeySet();
    private volatile boolean running = true;
    private volatile boolean surging;

    /** What sets one service apart from another, besides its database. */
    record Settings(Duration segmentLifetime, int firstWorker, InstantSource clock) {}

    /** Starts the service, which waits out a pause of the database. */
    Service(String name, TestDatabase tables, Settings settings, Findings findings) {
        this.name = name;
        this.findings = findings;
        this.relay = tables.relay();
        this.database = IdDatabase.connect(tables.urlThrough(relay), tables.name(), tables.password());
        IdListener listener = event -> findings.event(name, event.code().name(), event.message());
        try {
            this.segments = SegmentAllocator.builder(database)
                    .segmentLifetime(settings.segmentLifetime())
                    .autoCreateKeys(true)
                    .listener(listener)
                    .build();
            HybridIdGenerator.Builder builder = HybridIdGenerator.builder(database)
                    .leaseHorizon(LEASE_HORIZON)
                    .renewEvery(RENEW_EVERY)
                    .maxClockSkew(MAX_CLOCK_SKEW)
                    .clock(settings.clock())
                    .listener(listener);
            this.lane = builder.segmentsOnly(true).build();
            this.generator = builder.segmentsOnly(false)
                    .workerIds(settings.firstWorker(), settings.firstWorker() + WORKER_IDS - 1)
                    .build();
        } catch (RuntimeException e) {
            database.close();
            relay.close();
            throw e;
        }
        for (Source source : Source.values()) {
            if (source.isSteady()) {
                Thread caller = new Thread(() -> drawAtEveryTick(source), name + " " + source);
                caller.setUncaughtExceptionHandler((thread, thrown) -> findings.breach(name + " met " + thrown));
                callers.add(caller);
            }
        }
        callers.forEach(Thread::start);
    }

    boolean holdsLease() {
        return generator.status().worker().isPresent();
    }

    void surge() {
        surging = true;
    }

    void calm() {
        surging = false;
    }

    /** Returns once each steady source has given this service a further ID. */
    void awaitServing() {
        servedBy.clear();
        for (Source source : Source.values()) {
            if (source.isSteady()) {
                Patience.await(name + " to get an ID from " + source, () -> servedBy.contains(source));
            }
        }
    }

    /** Calls a source that is not steady until it serves. */
    void draw(Source source, int round) {
        Patience.await(name + " to get an ID from " + source, () -> tryToDraw(source, round));
    }

    /** Sends the service's new connections to this server, as when the database's address moves. */
    void turnTo(DatabaseProcess server) {
        relay.retarget("127.0.0.1", server.port());
    }

    /** Leaves the service running, and never lets it reach a database again. */
    void cutOff() {
        relay.refuse();
    }

    /** Ends the service without a word to the database, as {@code kill -9} does. */
    void kill() {
        cutOff();
        close();
    }

    /** Closes the generators, which releases the lease. */
    @Override
    public void close() {
        running = false;
        Patience.await(name + "'s calls to end", () -> callers.stream().noneMatch(Thread::isAlive));
        database.close();
        relay.close();
    }

    @Override
    public String toString() {
        return name;
    }

    /** All services wake together, which makes two holders of a worker ID collide. */
    private void drawAtEveryTick(Source source) {
        long tickNanos = source.tick.toNanos();
        while (running) {
            if (tryToDraw(source, 0)) {
                servedBy.add(source);
            }
            LockSupport.parkNanos(tickNanos - Math.floorMod(System.nanoTime(), tickNanos));
        }
    }

    /**
     * Makes a single call and a batch. Tables are missing in the middle of a restore, which is a {@link SetupException}.
     * No fault of a run excuses another exception.
     */
    private boolean tryToDraw(Source source, int round) {
        boolean asLeaseHolder = source == Source.GENERATOR && holdsLease();
        int batch = source.batch * (surging && source == Source.SURGING ? Source.SURGE_FACTOR : 1);
        try {
            if (source == Source.NUMBER || source == Source.NEW_NUMBER) {
                String template = source == Source.NUMBER ? "N{n:9}" : "N{n}";
                NumberGenerator numbers = segments.numbers(source.key(round), template, ZoneOffset.UTC);
                report(source, round, counterOf(numbers.next()));
                report(
                        source,
                        round,
                        numbers.next(batch).stream()
                                .mapToLong(Service::counterOf)
                                .toArray());
            } else {
                IdGenerator ids = generatorOf(source, round);
                report(source, round, ids.nextId());
                report(source, round, ids.nextIds(batch));
            }
            return true;
        } catch (UnavailableException | SetupException e) {
            findings.failed(name, asLeaseHolder, e.toString());
            return false;
        }
    }

    private static long counterOf(String number) {
        return Long.parseLong(number.substring(1));
    }

    private IdGenerator generatorOf(Source source, int round) {
        return switch (source) {
            case GENERATOR -> generator;
            case LANE -> lane;
            default -> segments.generator(source.key(round));
        };
    }

    private void report(Source source, int round, long... ids) {
        int start = 0;
        for (int end = 1; end <= ids.length; end++) {
            if (end == ids.length || ids[end] != ids[end - 1] + 1) {
                findings.issued(new Findings.Range(name, source, round, ids[start], ids[end - 1]));
                start = end;
            }
        }
    }
}
