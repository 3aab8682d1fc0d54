package dev.sleet.core.internal;

import dev.sleet.core.UnavailableException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;

/**
 * A process's view of time and chance, and its ways to wait. A simulation supplies its own, and so drives the real
 * code.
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

    /**
     * Waits for about this long. It may return early.
     *
     * @throws UnavailableException if the thread is interrupted, which keeps its flag
     */
    void sleep(long nanos);

    /**
     * Waits until the future is done, however it ends, or until the time is up.
     *
     * @throws UnavailableException if the thread is interrupted before that, which keeps its flag
     */
    void await(Future<?> future, long nanos);

    /** As {@link #await}, for a short wait that has to run its course, such as that of a close. The flag is kept. */
    default void awaitUninterruptibly(Future<?> future, long nanos) {
        long endNanos = nanoTime() + nanos;
        boolean interrupted = false;
        while (true) {
            try {
                await(future, endNanos - nanoTime());
                break;
            } catch (UnavailableException e) {
                if (!Thread.interrupted()) {
                    throw e;
                }
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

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
