package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.UnavailableException;
import dev.sleet.segment.internal.runtime.FullHeap;
import dev.sleet.segment.internal.store.jdbc.dialect.Dialect;
import dev.sleet.segment.internal.store.jdbc.dialect.Fault;
import dev.sleet.segment.internal.store.jdbc.dialect.Limits;
import dev.sleet.segment.internal.store.jdbc.dialect.Sql;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Lends a pool's connections as sessions, and holds what those sessions have learned of their server. */
final class Sessions {
    private static final Duration SUSPEND_PATIENCE = Duration.ofSeconds(10);

    private final Pool pool;
    private final Commits commits;
    private final Map<Dialect, ServerFacts> facts = new ConcurrentHashMap<>();
    private volatile @Nullable DatabaseFile file;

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

    /** Runs the work on a {@link Pool#urgentConnection}. */
    <T> T useUrgently(boolean distrustOpenConnections, Work<T> work) throws SQLException {
        return use(() -> pool.urgentConnection(distrustOpenConnections), Limits.ORDINARY, work);
    }

    private <T> T use(BorrowedConnection.Source source, Limits limits, Work<T> work) throws SQLException {
        BorrowedConnection borrowed = new BorrowedConnection();
        enter();
        try {
            // Before connecting, which would create a file that is missing.
            checkFileIsInPlace();
            borrowed.take(source);
            if (file == null) {
                Optional<String> path = borrowed.dialect().file(Sql.on(borrowed.connection()));
                file = path.isPresent() ? DatabaseFile.at(Path.of(path.get())) : null;
            }
            pool.prepare(borrowed, limits);
            // By dialect, as a routing data source can lead to databases of several kinds.
            ServerFacts known = facts.computeIfAbsent(borrowed.dialect(), dialect -> new ServerFacts());
            T result = work.run(new Session(borrowed, limits, commits, known, pool.joinsStatements()));
            checkFileIsInPlace();
            return result;
        } catch (Throwable e) {
            learnFrom(e, borrowed);
            throw e;
        } finally {
            leave(borrowed);
        }
    }

    private void checkFileIsInPlace() throws SQLException {
        DatabaseFile opened = file;
        if (opened != null) {
            opened.checkIsInPlace();
        }
    }

    private synchronized void enter() {
        if (suspended) {
            throw new UnavailableException("Sleet's connections are closed, as the application is stopped. Start it.");
        }
        inUse++;
    }

    private void leave(BorrowedConnection borrowed) {
        try {
            borrowed.end();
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
        file = null;
        facts.clear();
    }

    synchronized void resume() {
        suspended = false;
    }

    private void learnFrom(Throwable failure, BorrowedConnection borrowed) {
        if (FullHeap.errorBehind(failure) != null) {
            pool.afterError();
            borrowed.cut();
        } else if (Fault.of(failure).isOutage()) {
            // The next connection may lead to another server.
            facts.clear();
            pool.afterOutage();
            if (!borrowed.hasConnection()) {
                commits.makeRoom();
            }
        }
    }

    void close() {
        commits.close();
        pool.close();
    }
}
