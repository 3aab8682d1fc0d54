package dev.sleet.bench.failover;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sleet.bench.Login;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.IdListener;
import dev.sleet.core.UnavailableException;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The program of one service. It uses only Sleet's public API, and reports every ID that it is given. */
final class ServiceJvm {
    static final int WORKER_IDS = 4;

    /** Short, since a fence holds all claims for the horizon plus the skew, and a run waits that out. */
    static final Duration LEASE_HORIZON = Duration.ofSeconds(12);

    private static final Duration MAX_CLOCK_SKEW = Duration.ofSeconds(1);
    private static final Duration RENEW_EVERY = Duration.ofSeconds(2);
    private static final Duration RETRY_START_EVERY = Duration.ofMillis(300);
    private static final IdListener LISTENER = event -> Note.EVENT.tell(event.code(), event.message());

    private final SegmentAllocator segments;
    private final HybridIdGenerator generator;
    private final HybridIdGenerator lane;
    private volatile boolean running = true;
    private volatile boolean surging;
    private boolean holdsLease;

    private ServiceJvm(IdDatabase database, Duration segmentLifetime, int firstWorker) {
        this.segments = SegmentAllocator.builder(database)
                .segmentLifetime(segmentLifetime)
                .listener(LISTENER)
                .build();
        this.generator = generatorOn(database)
                .workerIds(firstWorker, firstWorker + WORKER_IDS - 1)
                .build();
        this.lane = generatorOn(database).segmentsOnly(true).build();
    }

    /** The arguments are the lifetime of a key's segment, and the first of the worker IDs to lease. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {
            thrown.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        Login login = Login.inherited();
        ProcessHandle run = ProcessHandle.current().parent().orElseThrow();
        while (run.isAlive()) {
            try (IdDatabase database = login.open()) {
                new ServiceJvm(database, Duration.parse(args[0]), Integer.parseInt(args[1])).serve();
                return;
            } catch (UnavailableException notYet) {
                Thread.sleep(RETRY_START_EVERY.toMillis());
            }
        }
    }

    private static HybridIdGenerator.Builder generatorOn(IdDatabase database) {
        return HybridIdGenerator.builder(database)
                .leaseHorizon(LEASE_HORIZON)
                .renewEvery(RENEW_EVERY)
                .maxClockSkew(MAX_CLOCK_SKEW)
                .listener(LISTENER);
    }

    private void serve() throws IOException, InterruptedException {
        List<Thread> callers = new ArrayList<>();
        for (Source source : EnumSet.complementOf(EnumSet.of(Source.RARE))) {
            callers.add(new Thread(() -> drawAtEveryTick(source), source.key()));
        }
        callers.forEach(Thread::start);
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = orders.readLine(); line != null; line = orders.readLine()) {
            switch (Order.valueOf(line)) {
                case SURGE -> surging = true;
                case CALM -> surging = false;
                case DRAW_RARE -> drawUntilServed(Source.RARE);
            }
        }
        running = false;
        for (Thread caller : callers) {
            caller.join();
        }
    }

    /** All services share {@code nanoTime} and so wake together, which makes two holders of a worker ID collide. */
    private void drawAtEveryTick(Source source) {
        long tickNanos = source.tick.toNanos();
        while (running) {
            draw(source);
            LockSupport.parkNanos(tickNanos - Math.floorMod(System.nanoTime(), tickNanos));
        }
    }

    private void drawUntilServed(Source source) throws InterruptedException {
        while (!draw(source)) {
            Thread.sleep(RETRY_START_EVERY.toMillis());
        }
    }

    /** Makes a single call and a batch. No fault of a run excuses another exception, so that ends the service. */
    private boolean draw(Source source) {
        boolean asLeaseHolder = source == Source.GENERATOR && checkLease();
        IdGenerator ids = generatorOf(source);
        try {
            report(source, ids.nextId());
            report(source, ids.nextIds(source.batch * (surging && source == Source.SURGING ? Source.SURGE_FACTOR : 1)));
            return true;
        } catch (UnavailableException e) {
            Note.FAILED.tell(source, asLeaseHolder, e);
            return false;
        }
    }

    private IdGenerator generatorOf(Source source) {
        return switch (source) {
            case GENERATOR -> generator;
            case LANE -> lane;
            default -> segments.generator(source.key());
        };
    }

    private boolean checkLease() {
        boolean holds = generator.status().worker().isPresent();
        if (holds != holdsLease) {
            holdsLease = holds;
            Note.LEASE.tell(holds);
        }
        return holds;
    }

    private static void report(Source source, long... ids) {
        int start = 0;
        for (int end = 1; end <= ids.length; end++) {
            if (end == ids.length || ids[end] != ids[end - 1] + 1) {
                Note.IDS.tell(source, ids[start], ids[end - 1]);
                start = end;
            }
        }
    }
}
