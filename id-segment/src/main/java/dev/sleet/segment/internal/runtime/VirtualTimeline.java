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
    private final AtomicLong wallStep = new AtomicLong();
    private final PriorityQueue<Task> tasks =
            new PriorityQueue<>(Comparator.comparingLong(Task::dueAt).thenComparingLong(Task::order));
    private long scheduled;
    private volatile long now;

    private record Task(long dueAt, long order, Runnable action) {}

    public VirtualTimeline(Instant start, long seed) {
        this.startMillis = start.toEpochMilli();
        this.random = new Random(seed);
    }

    /** Returns the time that a clock would show if it had never been stepped. */
    public long trueMillis() {
        return startMillis + now / NANOS_PER_MILLI;
    }

    public void stepWallClock(long millis) {
        wallStep.addAndGet(millis);
    }

    @Override
    public InstantSource wallClock() {
        return () -> Instant.ofEpochMilli(trueMillis() + wallStep.get());
    }

    @Override
    public long nanoTime() {
        return now;
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    public synchronized void schedule(long delayNanos, Runnable action) {
        tasks.add(new Task(now + delayNanos, scheduled++, action));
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
                task.run();
                repeat(periodNanos, task, handle);
            }
        });
    }

    public void advance(long nanos) {
        runUntil(now + nanos, () -> false);
    }

    @Override
    public void sleep(long nanos) {
        advance(nanos);
    }

    @Override
    public void await(Future<?> future, long nanos) {
        runUntil(now + nanos, future::isDone);
    }

    /** Does nothing: several databases can share this time, and each tenant cancels its own timer. */
    @Override
    public void close() {}

    private void runUntil(long end, BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            Task task = takeDue(end);
            if (task == null) {
                return;
            }
            task.action().run();
        }
    }

    private synchronized @Nullable Task takeDue(long end) {
        Task task = tasks.isEmpty() || tasks.element().dueAt() > end ? null : tasks.remove();
        now = Math.max(now, task == null ? end : task.dueAt());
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
                return now;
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
