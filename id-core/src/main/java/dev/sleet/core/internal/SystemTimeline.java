package dev.sleet.core.internal;

import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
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
        LockSupport.parkNanos(nanos);
        if (Thread.currentThread().isInterrupted()) {
            throw interrupted(new InterruptedException());
        }
    }

    @Override
    public void await(Future<?> future, long nanos) {
        try {
            future.get(nanos, TimeUnit.NANOSECONDS);
        } catch (ExecutionException | CancellationException | TimeoutException over) {
            // The caller looks at the future itself.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw interrupted(e);
        }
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

    private static UnavailableException interrupted(InterruptedException cause) {
        return new UnavailableException(
                IdException.Reason.INTERRUPTED,
                "The thread was interrupted while it waited for Sleet.",
                "Let it stop, or clear its interrupt flag before it calls again.",
                cause);
    }
}
