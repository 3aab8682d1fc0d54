package dev.sleet.core.internal;

import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;

/** Real time. No wait holds a monitor, so none pins a virtual thread. */
enum SystemTimeline implements Timeline {
    INSTANCE;

    @Override
    public InstantSource wallClock() {
        return InstantSource.system();
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public RandomGenerator random() {
        return ThreadLocalRandom.current();
    }

    @Override
    public void sleep(long nanos) {
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(nanos);
        restore(interrupted);
    }

    @Override
    public void await(Future<?> future, long nanos) {
        long deadlineNanos = nanoTime() + nanos;
        boolean interrupted = false;
        while (true) {
            try {
                future.get(deadlineNanos - nanoTime(), TimeUnit.NANOSECONDS);
                break;
            } catch (ExecutionException | CancellationException | TimeoutException over) {
                break;
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        restore(interrupted);
    }

    @Override
    public Executor threadForUserCode(String role, Duration keepAlive) {
        return new ThreadPoolExecutor(
                0, 1, keepAlive.toNanos(), TimeUnit.NANOSECONDS, new LinkedBlockingQueue<>(), task -> {
                    // No inherited thread-locals: the creator may be a request thread with a transaction bound.
                    Thread thread = new Thread(null, task, "sleet-" + role, 0, false);
                    thread.setDaemon(true);
                    return thread;
                });
    }

    private static void restore(boolean interrupted) {
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
