package dev.sleet.bench.failover;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sleet.bench.Login;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.IdListener;
import dev.sleet.core.SetupException;
import dev.sleet.core.UnavailableException;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.NumberGenerator;
import dev.sleet.segment.SegmentAllocator;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The program of one service. It uses only Sleet's public API, and reports every ID that it is given. */
final class ServiceJvm {
    static final int WORKER_IDS = 4;

    /** Short, since a fence holds all claims for the horizon plus the skew, and a run waits that out. */
    static final Duration LEASE_HORIZON = Duration.ofSeconds(12);

    private static final Duration MAX_CLOCK_SKEW = Duration.ofSeconds(1);
    private static final Duration RENEW_EVERY = Duration.ofSeconds(2);
    private static final Duration RETRY_EVERY = Duration.ofMillis(100);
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
                .autoCreateKeys(true)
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
            } catch (UnavailableException | SetupException notYet) {
                Thread.sleep(RETRY_EVERY.toMillis());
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
        for (Source source : Source.values()) {
            if (source.isSteady()) {
                callers.add(new Thread(() -> drawAtEveryTick(source), source.name()));
            }
        }
        callers.forEach(Thread::start);
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = orders.readLine(); line != null; line = orders.readLine()) {
            String[] words = line.split(" ", -1);
            switch (Order.valueOf(words[0])) {
                case SURGE -> surging = true;
                case CALM -> surging = false;
                case DRAW -> drawUntilServed(Source.valueOf(words[1]), Integer.parseInt(words[2]));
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
            draw(source, 0);
            LockSupport.parkNanos(tickNanos - Math.floorMod(System.nanoTime(), tickNanos));
        }
    }

    private void drawUntilServed(Source source, int round) throws InterruptedException {
        while (!draw(source, round)) {
            Thread.sleep(RETRY_EVERY.toMillis());
        }
    }

    /**
     * Makes a single call and a batch. Tables are missing in the middle of a restore, which is a {@link SetupException}.
     * No fault of a run excuses another exception, so that ends the service.
     */
    private boolean draw(Source source, int round) {
        boolean asLeaseHolder = source == Source.GENERATOR && checkLease();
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
                                .mapToLong(ServiceJvm::counterOf)
                                .toArray());
            } else {
                IdGenerator ids = generatorOf(source, round);
                report(source, round, ids.nextId());
                report(source, round, ids.nextIds(batch));
            }
            Note.SERVED.tell(source);
            return true;
        } catch (UnavailableException | SetupException e) {
            Note.FAILED.tell(source, asLeaseHolder, e);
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

    private boolean checkLease() {
        boolean holds = generator.status().worker().isPresent();
        if (holds != holdsLease) {
            holdsLease = holds;
            Note.LEASE.tell(holds);
        }
        return holds;
    }

    private static void report(Source source, int round, long... ids) {
        int start = 0;
        for (int end = 1; end <= ids.length; end++) {
            if (end == ids.length || ids[end] != ids[end - 1] + 1) {
                Note.IDS.tell(source, round, ids[start], ids[end - 1]);
                start = end;
            }
        }
    }
}
