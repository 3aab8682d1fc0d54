package dev.sleet.core.internal;

import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;

/**
 * A process's view of time and chance, and its ways to wait. A simulation supplies its own, and so drives the real
 * code. Waits are short and bounded, so they outlast an interrupt and leave the flag set.
 */
public interface Timeline {
    long NANOS_PER_MILLI = 1_000_000;

    static Timeline system() {
        return SystemTimeline.INSTANCE;
    }

    InstantSource wallClock();

    long nanoTime();

    /** Returns a source of chance for the calling thread. */
    RandomGenerator random();

    /** Waits for about this long. It may return early. */
    void sleep(long nanos);

    /** Waits until the future is done, however it ends, or until the time is up. */
    void await(Future<?> future, long nanos);

    /** Runs a short task after a delay, on a timer that needs no closing. It is for a generator with no database. */
    default void runAfter(long delayNanos, Runnable task) {
        CompletableFuture.delayedExecutor(delayNanos, TimeUnit.NANOSECONDS, Runnable::run)
                .execute(task);
    }

    /**
     * Returns an executor that runs the user's code in order, where it can hold up none of Sleet's work. Its thread
     * ends when it has been idle for {@code keepAlive}, so it needs no closing. Virtual time has no threads of its own,
     * and runs the code at once.
     */
    default Executor threadForUserCode(String role, Duration keepAlive) {
        return Runnable::run;
    }
}
