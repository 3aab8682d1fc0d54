package dev.sleet.core;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failure to start or to issue. The subclass tells its kind; the message gives the cause and the next step. */
public abstract class IdException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** What went wrong, for a program that acts on it or gives advice of its own. Later releases may add more. */
    public enum Reason {
        /** A connection was refused or lost. */
        UNREACHABLE,
        /** The database did not answer in time. */
        TIMEOUT,
        /** The server is a replica, or has been made read-only. */
        READ_ONLY,
        /** A transaction lost to other transactions at every attempt. */
        CONFLICT,
        /** Another session holds a lock, or the server is holding commits back. */
        LOCKED,
        /** The server has run out of connections, memory or disk space. */
        OVERLOADED,
        /** The database reported an error that Sleet does not know, and that may pass. */
        DATABASE_ERROR,
        /** The JDBC driver that the URL calls for is not on the class path. */
        NO_DRIVER,
        /** No driver can use the URL or one of its options, or the {@code DataSource} gives no connection. */
        BAD_URL,
        /** The connection leads to a kind of database that Sleet does not run on. */
        UNSUPPORTED_DATABASE,
        /** The account, its password, the database's name or the server's certificate was refused. */
        LOGIN_REFUSED,
        /** The account lacks a privilege. */
        PRIVILEGE_MISSING,
        /** A table or a column is missing, so the migrations have to be run. */
        SCHEMA_MISSING,
        /** The database refuses one of Sleet's statements or values, and would do so again. */
        STATEMENT_REFUSED,
        /** The SQLite file cannot be used. */
        BAD_FILE,
        /**
         * Nothing is granted for now. The database has restarted or failed over, and waits a few seconds for processes to
         * report, or this application has been stopped for a checkpoint.
         */
        PAUSED,
        /** The calling thread was interrupted while it waited. Its interrupt flag is still set. */
        INTERRUPTED
    }

    private final @Nullable Reason reason;
    private final @Nullable String problem;

    IdException(String message, @Nullable Throwable cause) {
        super(message, cause);
        this.reason = null;
        this.problem = null;
    }

    IdException(Reason reason, String problem, String advice, @Nullable Throwable cause) {
        super(problem + " " + advice, cause);
        this.reason = reason;
        this.problem = problem;
    }

    /** Returns whether the same call may succeed later with no change to settings or data. */
    public boolean isRetryable() {
        return false;
    }

    /** Returns what went wrong, where the subclass alone does not tell. */
    public Optional<Reason> reason() {
        return Optional.ofNullable(reason);
    }

    /** Returns whether this is the {@link #reason()}. */
    public boolean is(Reason wanted) {
        return reason == wanted;
    }

    /** Returns the message without its advice if there is a {@link #reason()}, and the whole message otherwise. */
    public String problem() {
        return problem == null ? String.valueOf(getMessage()) : problem;
    }
}
