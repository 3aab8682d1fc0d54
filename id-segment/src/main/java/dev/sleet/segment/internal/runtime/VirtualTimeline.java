package dev.sleet.segment.internal.runtime;

import dev.sleet.core.internal.Timeline;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Time that passes only when someone advances it or waits. Tasks that fall due run on that thread, in order. */
public final class VirtualTimeline implements Timeline, Scheduler {
    private final long startMillis;
    private final Random random;
    private final AtomicLong wallStepMillis = new AtomicLong();
    private final PriorityQueue<Task> tasks =
            new PriorityQueue<>(Comparator.comparingLong(Task::dueAtNanos).thenComparingLong(Task::order));
    private long scheduled;
    private volatile long nowNanos;

    private record Task(long dueAtNanos, long order, Runnable action) {}

    public VirtualTimeline(Instant start, long seed) {
        this.startMillis = start.toEpochMilli();
        this.random = new Random(seed);
    }

    /** Returns the time that a clock would show if it had never been stepped. */
    public long trueMillis() {
        return startMillis + nowNanos / NANOS_PER_MILLI;
    }

    public void stepWallClock(long millis) {
        wallStepMillis.addAndGet(millis);
    }

    @Override
    public InstantSource wallClock() {
        return () -> Instant.ofEpochMilli(trueMillis() + wallStepMillis.get());
    }

    @Override
    public long nanoTime() {
        return nowNanos;
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    public synchronized void schedule(long delayNanos, Runnable action) {
        tasks.add(new Task(nowNanos + delayNanos, scheduled++, action));
    }

    @Override
    public Future<?> repeat(long periodNanos, Runnable task) {
        CompletableFuture<Void> handle = new CompletableFuture<>();
        repeat(periodNanos, task, handle);
        return handle;
    }

    private void repeat(long periodNanos, Runnable task, Future<?> handle) {
        schedule(periodNanos, () -> {
            if (!handle.isCancelled()) {
                try {
                    task.run();
                } finally {
                    repeat(periodNanos, task, handle);
                }
            }
        });
    }

    public void advance(long nanos) {
        runUntil(nowNanos + nanos, () -> false);
    }

    @Override
    public void sleep(long nanos) {
        advance(nanos);
    }

    @Override
    public void await(Future<?> future, long nanos) {
        runUntil(nowNanos + nanos, future::isDone);
    }

    /** Does nothing: several databases can share this time, and each generator or allocator cancels its own timer. */
    @Override
    public void close() {}

    private void runUntil(long endNanos, BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            Task task = takeDue(endNanos);
            if (task == null) {
                return;
            }
            task.action().run();
        }
    }

    private synchronized @Nullable Task takeDue(long endNanos) {
        Task task = tasks.isEmpty() || tasks.element().dueAtNanos() > endNanos ? null : tasks.remove();
        nowNanos = Math.max(nowNanos, task == null ? endNanos : task.dueAtNanos());
        return task;
    }

    /** Returns a view for real threads, in which a wait first gives another thread real time to finish its work. */
    public Timeline forManyThreads() {
        return new Timeline() {
            @Override
            public InstantSource wallClock() {
                return VirtualTimeline.this.wallClock();
            }

            @Override
            public long nanoTime() {
                return nowNanos;
            }

            @Override
            public RandomGenerator random() {
                return random;
            }

            @Override
            public void sleep(long nanos) {
                advance(nanos);
            }

            @Override
            public void await(Future<?> future, long nanos) {
                Timeline.system().await(future, nanos);
                VirtualTimeline.this.await(future, nanos);
            }
        };
    }
}
