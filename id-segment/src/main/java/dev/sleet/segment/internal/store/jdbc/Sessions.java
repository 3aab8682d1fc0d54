package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.UnavailableException;
import dev.sleet.segment.internal.runtime.FullHeap;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Lends a pool's connections as sessions, and holds what those sessions have learned of their server. */
final class Sessions {
    private static final Duration SUSPEND_PATIENCE = Duration.ofSeconds(10);

    private final Pool pool;
    private final Commits commits;
    private final Map<Dialect, ServerFacts> facts = new ConcurrentHashMap<>();

    // Both guarded by this.
    private int inUse;
    private boolean suspended;

    /** Work on one connection. */
    @FunctionalInterface
    interface Work<T> {
        T run(Session session) throws SQLException;
    }

    Sessions(Pool pool, ThreadFactory commitThreads) {
        this.pool = pool;
        this.commits = new Commits(commitThreads);
    }

    <T> T use(Limits limits, Work<T> work) throws SQLException {
        return use(pool::connection, limits, work);
    }

    /** @see Pool#urgentConnection */
    <T> T useUrgently(boolean distrustOpenConnections, Work<T> work) throws SQLException {
        return use(() -> pool.urgentConnection(distrustOpenConnections), Limits.ORDINARY, work);
    }

    private <T> T use(Loan.Source source, Limits limits, Work<T> work) throws SQLException {
        Loan loan = new Loan();
        enter();
        try {
            loan.take(source);
            pool.prepare(loan, limits);
            // By dialect, as a routing data source can lead to databases of several kinds.
            ServerFacts known = facts.computeIfAbsent(loan.dialect(), dialect -> new ServerFacts());
            return work.run(new Session(loan, limits, commits, known, pool.joinsStatements()));
        } catch (Throwable e) {
            learnFrom(e, loan);
            throw e;
        } finally {
            leave(loan);
        }
    }

    private synchronized void enter() {
        if (suspended) {
            throw new UnavailableException("Sleet's connections are closed, as the application is stopped. Start it.");
        }
        inUse++;
    }

    private void leave(Loan loan) {
        try {
            loan.end();
        } finally {
            synchronized (this) {
                inUse--;
                notifyAll();
            }
        }
    }

    /** Refuses new work, gives running work time to end, and closes the pool's connections. */
    synchronized void suspend() {
        suspended = true;
        long deadlineNanos = System.nanoTime() + SUSPEND_PATIENCE.toNanos();
        try {
            while (inUse > 0 && deadlineNanos - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadlineNanos - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        pool.disconnect();
        facts.clear();
    }

    synchronized void resume() {
        suspended = false;
    }

    private void learnFrom(Throwable failure, Loan loan) {
        if (FullHeap.errorBehind(failure) != null) {
            pool.afterError();
            loan.cut();
        } else if (Fault.of(failure).isOutage()) {
            // The next connection may lead to another server.
            facts.clear();
            pool.afterOutage();
            if (!loan.hasConnection()) {
                commits.makeRoom();
            }
        }
    }

    void close() {
        commits.close();
        pool.close();
    }
}
