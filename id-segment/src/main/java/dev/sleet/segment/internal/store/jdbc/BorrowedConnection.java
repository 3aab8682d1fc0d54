package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.segment.internal.runtime.FullHeap;
import dev.sleet.segment.internal.store.jdbc.dialect.Dialect;
import dev.sleet.segment.internal.store.jdbc.dialect.Undo;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection that is out of its pool. It goes back as it came, or is cut so that the pool replaces it. */
final class BorrowedConnection {
    private static final Logger LOG = LoggerFactory.getLogger("dev.sleet");

    // Made ahead of time, as they are needed most when the heap is full.
    private static final Step ABORT = connection -> connection.abort(Runnable::run);
    private static final Step CLOSE = Connection::close;
    private static final Step ROLL_BACK = Connection::rollback;
    private static final Step ROLL_BACK_FILE = connection -> {
        try (Statement statement = connection.createStatement()) {
            statement.execute("ROLLBACK");
        }
    };

    private final Deque<Undo> undoSteps = new ArrayDeque<>();
    private @Nullable Connection connection;
    private @Nullable Dialect dialect;
    private @Nullable CompletableFuture<?> unansweredCommit;
    private volatile boolean cut;
    private boolean returned; // Guarded by this.

    @FunctionalInterface
    interface Source {
        Connection connection() throws SQLException;
    }

    @FunctionalInterface
    private interface Step {
        void run(Connection connection) throws SQLException;
    }

    /** This object is made before its connection is taken, so that a full heap cannot lose the connection in between. */
    void take(Source source) throws SQLException {
        connection = source.connection();
        dialect = Dialect.of(connection);
    }

    Connection connection() {
        return Objects.requireNonNull(connection);
    }

    Dialect dialect() {
        return Objects.requireNonNull(dialect);
    }

    boolean hasConnection() {
        return connection != null;
    }

    /** Adds a step to those that run, last first, before the connection goes back. */
    void undoAtEnd(Undo step) {
        undoSteps.push(step);
    }

    /** Sets how long to wait for each reply, and returns the way to put the old limit back. */
    Undo limitReplies(int seconds) throws SQLException {
        try {
            int beforeMillis = connection().getNetworkTimeout();
            setReplyTimeout(connection(), seconds * 1000);
            return () -> setReplyTimeout(connection(), beforeMillis);
        } catch (SQLFeatureNotSupportedException e) {
            return () -> {};
        }
    }

    static void setReplyTimeout(Connection connection, int millis) throws SQLException {
        try {
            connection.setNetworkTimeout(Runnable::run, millis);
        } catch (SQLFeatureNotSupportedException e) {
            LOG.debug("The connection has no network timeout, so its driver's own limit applies", e);
        }
    }

    /** Keeps the connection out of its pool until the commit has ended. */
    void keepUntil(CompletableFuture<?> commit) {
        unansweredCommit = commit;
    }

    /** Makes sure that nothing of a failed transaction is committed later. */
    void rollBack(Throwable failure) {
        if (dialect().locksWholeFile()) {
            insist(connection(), ROLL_BACK_FILE);
        } else if (unansweredCommit == null) {
            // An error can strike halfway through a reply, whose rest would be taken for the next statement's.
            if (FullHeap.errorBehind(failure) != null) {
                cut();
            }
            if (!insist(connection(), ROLL_BACK)) {
                cut();
            }
        }
    }

    /** Closes the socket, and returns false if the connection was already cut or back in its pool. */
    synchronized boolean cut() {
        if (cut || returned || connection == null) {
            return false;
        }
        cut = true;
        insist(connection, ABORT);
        return true;
    }

    /** Gives the connection back. A failure here is not the transaction's, whose outcome is settled. */
    void end() {
        if (unansweredCommit == null) {
            giveBack(/* mayHoldTransaction= */ false);
        } else {
            var unused = unansweredCommit.whenComplete((done, failure) -> giveBack(failure != null));
        }
    }

    private void giveBack(boolean mayHoldTransaction) {
        if (connection == null) {
            return;
        }
        // Turning auto-commit back on would commit a transaction that is still open.
        if (mayHoldTransaction || !undo()) {
            cut();
        }
        synchronized (this) {
            returned = true;
        }
        insist(connection, CLOSE);
    }

    private boolean undo() {
        try {
            while (!cut && !undoSteps.isEmpty()) {
                undoSteps.pop().close();
            }
            return true;
        } catch (Throwable e) {
            return false;
        }
    }

    /** Runs a step that frees a connection, even if it has to wait for memory, and returns whether it succeeded. */
    private static boolean insist(Connection connection, Step step) {
        while (true) {
            try {
                step.run(connection);
                return true;
            } catch (SQLException | RuntimeException e) {
                // The connection is broken, and the failure that broke it is the one to report.
                return false;
            } catch (OutOfMemoryError e) {
                FullHeap.awaitRoom();
            }
        }
    }
}
