package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.runtime.Transactions;
import dev.sleet.segment.internal.runtime.Workers;
import dev.sleet.segment.internal.store.jdbc.dialect.Fault;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadFactory;

/**
 * Runs the failover guard's transactions. A process has only a few seconds to report to a new server, so each gets one
 * attempt of two seconds, with no back-off and no breaker.
 *
 * <p>A driver cannot be made to give up on time, so a late attempt is left to its ordinary timeouts, on its own thread.
 */
final class GuardQueue {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    /** Enough that a thread is free while earlier attempts wait for a silent server. */
    private static final int MOST_ATTEMPTS = 8;

    private final Sessions sessions;
    private final Workers waiter;
    private final Workers attempts;

    /** After a failure the pool's connections may be dead, and the pool may be pausing before it opens more. */
    private volatile boolean latestFailed;

    GuardQueue(Sessions sessions, ThreadFactory threads) {
        this.sessions = sessions;
        this.waiter = new Workers(threads, 1);
        this.attempts = new Workers(threads, MOST_ATTEMPTS, Duration.ofSeconds(5));
    }

    <T> CompletableFuture<T> submit(Sessions.Work<T> work) {
        long deadlineNanos = System.nanoTime() + TIMEOUT.toNanos();
        return waiter.submit(() -> await(attempts.submit(() -> attempt(work, deadlineNanos)), deadlineNanos));
    }

    private <T> T attempt(Sessions.Work<T> work, long deadlineNanos) throws SQLException {
        if (System.nanoTime() - deadlineNanos > 0) {
            throw timedOut();
        }
        T result = sessions.useUrgently(latestFailed, work);
        latestFailed = false;
        return result;
    }

    private <T> T await(CompletableFuture<T> attempt, long deadlineNanos) {
        Timeline.system().await(attempt, deadlineNanos - System.nanoTime());
        if (!attempt.isDone()) {
            latestFailed = true;
            throw Fault.TIMEOUT.toException(timedOut());
        }
        try {
            return attempt.join();
        } catch (CompletionException e) {
            Throwable cause = e.getCause();
            if (cause == null || !Resilience.isSqlFailure(cause)) {
                throw Transactions.failureOf(e);
            }
            Fault fault = Fault.of(cause);
            latestFailed = fault.isOutage();
            throw fault.toException(cause);
        }
    }

    private static SQLException timedOut() {
        return new SQLTimeoutException("no reply to the failover guard in " + TIMEOUT.toSeconds() + " s");
    }

    void close() {
        waiter.close();
        attempts.close();
    }

    void awaitEnd(long deadlineNanos) {
        attempts.awaitEnd(deadlineNanos);
    }
}
