package dev.sleet.admin;

import dev.sleet.admin.TuningReport.Outcome;
import dev.sleet.core.IdGenerator;
import dev.sleet.segment.AllocatorStatus;
import dev.sleet.segment.DatabaseStatus;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.keys.Tuning;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.memory.MemoryStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One process from its start: the real allocator, on simulated time and a store with a given latency. */
final class Simulation {
    /** Every run lasts this many segments, and stalls are counted over them. */
    private static final int SEGMENTS = 10;

    /** A run goes on until it has seen this many segments of the settled size, unless it reaches the most. */
    private static final int WARM_SEGMENTS = 3;

    private static final int MOST_SEGMENTS = 40;

    /** A step counts as settled at this share of the size that lasts the segment lifetime. */
    private static final double SETTLED_SHARE = 0.9;

    private static final String KEY = "simulated";
    private static final Duration LONGEST_RUN = Duration.ofDays(15);
    private static final double LARGEST_SIMULATED_STEP = 5_000_000;
    private static final int CALLS_PER_SEGMENT = 1_000;

    private final VirtualTimeline time = new VirtualTimeline(Instant.EPOCH, 0);
    private final Tuning tuning;
    private final Workload load;
    private final double settledStep;
    private final Backend backend;
    private final SegmentAllocator allocator;

    /** How many IDs each simulated one stands for. It is above 1 only where drawing them all would take long. */
    private final long scale;

    private long drawn;
    private long stalls;
    private long mostHeld;
    private double fewestHeld = Double.POSITIVE_INFINITY;
    private double fewestHeldWarm = Double.POSITIVE_INFINITY;
    private long grants;
    private long lastGrantAtNanos;
    private boolean hasSettled;

    /** The process is warm from the grant after the first one of the settled size. */
    private long warmGrants;

    private long warmAtNanos;

    private Simulation(Tuning tuning, Workload load, Duration latency) {
        this.settledStep = Math.max(
                (double) tuning.minStep(), Math.min((double) tuning.maxStep(), load.idsIn(tuning.segmentLifetime())));
        this.tuning = tuning;
        this.load = load;
        this.scale = (long) Math.ceil(Math.min(settledStep, load.idsIn(length())) / LARGEST_SIMULATED_STEP);
        this.backend = new Backend(new SlowStore(latency), time, time);
        this.allocator = SegmentAllocator.builder(backend)
                .minStep(Math.max(1, tuning.minStep() / scale))
                .maxStep(Math.max(1, tuning.maxStep() / scale))
                .prefetchAt(tuning.prefetchAt())
                .segmentLifetime(tuning.segmentLifetime())
                .callTimeout(Duration.ofMinutes(10))
                .build();
    }

    static Outcome run(KeySettings settings, Workload load, Duration latency) {
        Simulation simulation = new Simulation(Tuning.DEFAULT.with(settings.checked()), load, latency);
        try (Backend unused = simulation.backend) {
            return simulation.play();
        }
    }

    private Outcome play() {
        allocator.createKey(KEY, 1);
        allocator.warm(KEY);
        IdGenerator ids = allocator.generator(KEY);
        long start = time.nanoTime();
        while (left() > 0 && !hasSeenEnough()) {
            AllocatorStatus.Key key = key();
            // Small beside the segment, or the size of the call would change what the allocator does.
            long batch = Math.max(1, Math.min(key.step(), key.idsBuffered()) / CALLS_PER_SEGMENT);
            batch = Math.min(batch, Math.min(left(), IdGenerator.MAX_BATCH));
            long asked = time.nanoTime();
            ids.nextIds((int) batch);
            drawn += batch;
            stalls += time.nanoTime() > asked && grants <= SEGMENTS ? 1 : 0;
            long due = start + (long) (1e9 * drawn * scale / load.rate());
            time.advance(Math.max(0, due - time.nanoTime()));
        }
        boolean ended = load.runsFor() != null && left() <= 0;
        if (!ended) {
            noteLowWater();
        }
        double perMinute = warmGrants > 1 && !ended
                ? 60e9 * (warmGrants - 1) / (lastGrantAtNanos - warmAtNanos)
                : 60e9 * grants / (time.nanoTime() - start);
        return new Outcome(
                tuning.minStep(),
                tuning.maxStep(),
                tuning.prefetchAt(),
                tuning.segmentLifetime(),
                key().step() * scale,
                (int) stalls,
                perMinute,
                lasting(fewestHeld),
                lasting(warmGrants > 1 ? fewestHeldWarm : fewestHeld),
                (ended ? key().idsBuffered() : mostHeld) * scale);
    }

    private boolean hasSeenEnough() {
        return grants >= MOST_SEGMENTS || (grants >= SEGMENTS && warmGrants >= WARM_SEGMENTS);
    }

    /** An outage that begins now has to be met from what is in memory now. */
    private void noteLowWater() {
        long held = key().idsBuffered();
        if (load.runsFor() == null || held < left()) {
            fewestHeld = Math.min(fewestHeld, (double) held);
            fewestHeldWarm = warmGrants == 0 ? fewestHeldWarm : Math.min(fewestHeldWarm, (double) held);
        }
    }

    private void noteGrant() {
        if (backend.status().grants() > grants) {
            grants = backend.status().grants();
            lastGrantAtNanos = time.nanoTime();
            if (hasSettled && ++warmGrants == 1) {
                warmAtNanos = lastGrantAtNanos;
            }
            hasSettled |= key().step() * scale >= SETTLED_SHARE * settledStep;
            mostHeld = Math.max(mostHeld, key().idsBuffered());
        }
    }

    private @Nullable Duration lasting(double held) {
        return Double.isInfinite(held) ? null : load.timeFor(held * scale);
    }

    private Duration length() {
        return Objects.requireNonNullElse(load.runsFor(), LONGEST_RUN);
    }

    private long left() {
        return (long) Math.ceil(load.idsIn(length()) / scale) - drawn;
    }

    private AllocatorStatus.Key key() {
        return allocator.status().keys().get(0);
    }

    /** Commits each transaction after the latency. The buffer is lowest just before that, and highest just after. */
    private final class SlowStore implements Store {
        private final Store rows = new MemoryStore(time.wallClock());
        private final Duration latency;

        SlowStore(Duration latency) {
            this.latency = latency;
        }

        @Override
        public <T> CompletableFuture<T> transact(Queue queue, Function<Tables, T> work) {
            CompletableFuture<Boolean> due = new CompletableFuture<>();
            time.schedule(latency.toNanos(), () -> {
                if (grants > 0) {
                    noteLowWater();
                }
                due.complete(true);
                noteGrant();
            });
            return due.thenCompose(unused -> rows.transact(queue, work));
        }

        @Override
        public CompletableFuture<?> migrate() {
            return rows.migrate();
        }

        @Override
        public DatabaseStatus.Breaker breaker() {
            return rows.breaker();
        }

        @Override
        public void close() {}
    }
}
