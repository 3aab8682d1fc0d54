package dev.sleet.segment;

import dev.sleet.core.internal.Timeline;
import java.time.InstantSource;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;

/** Real time, in which a sleep only moves {@code nanoTime} on. A process on it waits out the guard's pause at once. */
final class Hurried implements Timeline {
    private final AtomicLong skippedNanos = new AtomicLong();

    @Override
    public InstantSource wallClock() {
        return Timeline.system().wallClock();
    }

    @Override
    public long nanoTime() {
        return System.nanoTime() + skippedNanos.get();
    }

    @Override
    public RandomGenerator random() {
        return Timeline.system().random();
    }

    @Override
    public void sleep(long nanos) {
        // Enough real time for a poll on another thread to end, before it would count as overdue.
        Timeline.system().sleep(nanos / 10);
        skippedNanos.addAndGet(2 * nanos);
    }

    @Override
    public void await(Future<?> future, long nanos) {
        Timeline.system().await(future, nanos);
    }
}
