package dev.sleet.bench.torture;

import dev.sleet.core.IdListener;
import dev.sleet.core.UnavailableException;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.hybrid.HybridStatus;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/** One JVM of the torture run. It uses only Sleet's public API, and draws IDs until its standard input ends. */
final class Node {
    /** Short, so that a node that is stopped for a few seconds loses its worker ID, and an outage spends the reserve. */
    static final Duration LEASE_HORIZON = Duration.ofSeconds(3);

    static final Duration RENEW_EVERY = Duration.ofMillis(500);

    /** Short, so that keys need the database throughout the run. */
    static final Duration SEGMENT_LIFETIME = Duration.ofSeconds(4);

    static final String URL_VARIABLE = "SLEET_TORTURE_URL";
    static final String USER_VARIABLE = "SLEET_TORTURE_USER";
    static final String PASSWORD_VARIABLE = "SLEET_TORTURE_PASSWORD";

    private static final long WATCH_NANOS = 20_000_000;
    private static final int WATCHES_PER_REPORT = 25;
    private static final IdListener LISTENER = event -> tell(Note.EVENT.line(event.code()));

    private final HybridIdGenerator hybrid;
    private final SegmentAllocator segments;
    private final List<Witness> witnesses = new ArrayList<>();
    private final List<Caller> callers = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean watching = true;
    private String state = "";
    private ClockOrigin toldOrigin = new ClockOrigin(0);

    private Node(IdDatabase database, int workers) {
        this.segments = SegmentAllocator.builder(database)
                .segmentLifetime(SEGMENT_LIFETIME)
                .listener(LISTENER)
                .build();
        this.hybrid = HybridIdGenerator.builder(database)
                .workerIds(0, workers - 1)
                .leaseHorizon(LEASE_HORIZON)
                .renewEvery(RENEW_EVERY)
                .maxClockSkew(Scope.MAX_CLOCK_SKEW)
                .listener(LISTENER)
                .build();
    }

    /** The arguments are the directory for journals, the number of worker IDs, and a seed. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {
            thrown.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        Thread input = start("input", Node::awaitEndOfInput);
        while (input.isAlive()) {
            try (IdDatabase database = IdDatabase.connect(
                    System.getenv(URL_VARIABLE), System.getenv(USER_VARIABLE), System.getenv(PASSWORD_VARIABLE))) {
                Node node = new Node(database, Integer.parseInt(args[1]));
                node.drawUntilEndOf(input, Path.of(args[0]), new SplittableRandom(Long.parseLong(args[2])));
            } catch (UnavailableException e) {
                System.err.println("Could not start, and will try again: " + e.getMessage());
                input.join(200);
            }
        }
    }

    private void drawUntilEndOf(Thread input, Path directory, SplittableRandom random)
            throws IOException, InterruptedException {
        for (Source source : Source.values()) {
            Witness witness = witnessOf(source);
            witnesses.add(witness);
            for (int thread = 0; thread < source.threads; thread++) {
                Journal journal = new Journal(source.journal(directory, thread));
                callers.add(new Caller(source, witness, journal, random.split()));
            }
        }
        watchState();
        tell(Note.READY.line(System.nanoTime()));
        callers.forEach(caller -> threads.add(start("caller", caller)));
        Thread watcher = start("watcher", this::watch);

        input.join();
        callers.forEach(Caller::finish);
        for (Thread thread : threads) {
            thread.join();
        }
        watching = false;
        watcher.join();
    }

    private Witness witnessOf(Source source) {
        if (source.isKey()) {
            Cover cover = new Cover(() -> Scope.idsPromised(segments.status(), source.label()));
            return new Witness(source, segments.generator(source.label()), cover, Node::tell);
        }
        return new Witness(source, hybrid, Cover.when(() -> Scope.promisesAnId(hybrid.status())), Node::tell);
    }

    private void watch() {
        for (int round = 1; watching; round++) {
            LockSupport.parkNanos(WATCH_NANOS);
            witnesses.forEach(Witness::readCover);
            watchState();
            watchClock();
            if (round % WATCHES_PER_REPORT == 0) {
                tell(Note.DRAWN.line(
                        witnesses.stream().mapToLong(Witness::drawn).sum()));
                // A call that hangs until the node is killed would otherwise never be heard of.
                callers.stream()
                        .map(Caller::callSoFar)
                        .filter(call -> call.length() > Scope.HUNG_AFTER.toNanos())
                        .forEach(call -> tell(Note.SLOW.line(call.from(), call.to())));
            }
        }
    }

    private void watchState() {
        HybridStatus status = hybrid.status();
        String now = status.mode() + " " + status.worker();
        if (!now.equals(state)) {
            state = now;
            tell(Note.STATE.line(
                    System.nanoTime(), status.mode(), status.worker().orElse(-1)));
        }
    }

    /** Lets the run see that a step has reached this JVM. A poor reading is put right by a later one. */
    private void watchClock() {
        ClockOrigin origin = ClockOrigin.now();
        if (origin.isNewsAfter(toldOrigin)) {
            toldOrigin = origin;
            tell(Note.CLOCK.line(origin.unixNanos()));
        }
    }

    private static void awaitEndOfInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Thread start(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.start();
        return thread;
    }

    /** One write, so that a kill cannot cut the line short. */
    private static void tell(String line) {
        System.out.print(line + "\n");
    }
}
