package dev.sleet.hybrid.simulation;

import dev.sleet.core.internal.IdRange;
import dev.sleet.core.internal.Timeline;
import dev.sleet.core.internal.cursor.Cursor;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.segment.internal.grant.KeyOutcome;
import dev.sleet.segment.internal.grant.LeaseResult;
import dev.sleet.segment.internal.runtime.Scheduler;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import dev.sleet.segment.internal.store.Store;
import java.lang.reflect.Field;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/** One life of one process: its clocks and timers, which can be paused or killed, and what it has been told. */
final class Node implements Timeline, Scheduler {
    private final String name;
    private final VirtualTimeline time;
    private final LongSupplier wallOffset;
    private long nanoOrigin;
    private long pausedUntil;
    private long pauseKnownUntil;
    private boolean inTask;
    boolean dead;

    /** Runs at a chosen reading of a clock by a calling thread, which so stalls at that very point of the code. */
    private Runnable stall;

    private int readingsToStall;

    HybridIdGenerator ids;
    SegmentAllocator counters;
    boolean startedOnGoodClocks;
    boolean closed;

    /**
     * A stalled thread may be the one that was about to send a request. For this process, that is an outage, which ends
     * at this true time: a round trip after the stall.
     */
    long blockedUntil;

    /** Until this true time, no request of this process reaches the database. */
    long cutOffUntil;

    LeaseResult.Held lease;
    final List<LeaseResult.Held> leases = new ArrayList<>();
    final List<IdRange> laneSegments = new ArrayList<>();
    final List<KeyOutcome.Granted> keySegments = new ArrayList<>();
    long lastId;
    long lastKeyId;
    final Set<Store.Queue> failing = EnumSet.noneOf(Store.Queue.class);
    private Cursor cursor;

    Node(String name, VirtualTimeline time, LongSupplier wallOffset) {
        this.name = name;
        this.time = time;
        this.wallOffset = wallOffset;
        // Any origin is legal for nanoTime, and some runs should see it overflow.
        this.nanoOrigin = random().nextBoolean()
                ? random().nextLong()
                : Long.MAX_VALUE - time.nanoTime() - random().nextLong(20_000 * NANOS_PER_MILLI);
    }

    /** Stops the whole process. In a suspend, as of a virtual machine, {@code nanoTime} stops too. */
    void pause(long millis, boolean suspend) {
        pausedUntil = time.nanoTime() + millis * NANOS_PER_MILLI;
        nanoOrigin -= suspend ? millis * NANOS_PER_MILLI : 0;
    }

    /** Returns the last ID drawn, which no caller has seen if it was for a batch that then failed. */
    long lastDrawn() {
        try {
            if (cursor == null) {
                cursor = (Cursor) fieldOf(fieldOf(ids, "engine"), "cursor");
            }
            return cursor.last();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The generator has no cursor", e);
        }
    }

    private static Object fieldOf(Object owner, String name) throws ReflectiveOperationException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }

    void hearOfPause(boolean isPaused) {
        pauseKnownUntil = isPaused ? Long.MAX_VALUE : Math.min(pauseKnownUntil, time.trueMillis());
    }

    /** Returns the true time until which this process could not reach the database, or took it to be paused. */
    long hinderedUntil() {
        return Math.max(cutOffUntil, pauseKnownUntil);
    }

    boolean isRunning() {
        return !dead && time.nanoTime() >= pausedUntil;
    }

    void stallAt(int readings, Runnable action) {
        readingsToStall = readings;
        stall = action;
    }

    void after(long millis, Runnable task) {
        afterNanos(millis * NANOS_PER_MILLI, task);
    }

    private void afterNanos(long nanos, Runnable task) {
        time.schedule(nanos, () -> {
            if (isRunning()) {
                inTask = true;
                task.run();
                inTask = false;
            } else if (!dead) {
                afterNanos(pausedUntil - time.nanoTime(), task);
            }
        });
    }

    private long reading(long value) {
        if (stall != null && !inTask && readingsToStall-- == 0) {
            Runnable action = stall;
            stall = null;
            action.run();
        }
        return value;
    }

    @Override
    public InstantSource wallClock() {
        return () -> Instant.ofEpochMilli(reading(time.trueMillis() + wallOffset.getAsLong()));
    }

    @Override
    public long nanoTime() {
        return reading(time.nanoTime() + nanoOrigin);
    }

    @Override
    public RandomGenerator random() {
        return time.random();
    }

    @Override
    public void sleep(long nanos) {
        time.sleep(nanos);
    }

    @Override
    public void await(Future<?> future, long nanos) {
        time.await(future, nanos);
    }

    @Override
    public Future<?> repeat(long periodNanos, Runnable task) {
        CompletableFuture<Void> handle = new CompletableFuture<>();
        repeat(periodNanos, task, handle);
        return handle;
    }

    private void repeat(long periodNanos, Runnable task, Future<?> handle) {
        afterNanos(periodNanos, () -> {
            if (!handle.isCancelled()) {
                try {
                    task.run();
                } finally {
                    repeat(periodNanos, task, handle);
                }
            }
        });
    }

    @Override
    public void close() {}

    @Override
    public String toString() {
        return name;
    }
}
