package dev.sleet.segment.internal.store.jdbc.dialect;

import dev.sleet.core.IdException;
import dev.sleet.core.IdException.Reason;
import dev.sleet.core.SetupException;
import dev.sleet.core.UnavailableException;
import java.util.EnumSet;
import java.util.Set;

/** The kinds of SQL failure, and what each calls for. {@link DriverErrors} tells them apart. */
public enum Fault {
    CONNECTION(Reason.UNREACHABLE, "The database cannot be reached", "Check the URL, the server and the network."),
    TIMEOUT(Reason.TIMEOUT, "The database did not answer in time", "Check the server and the network."),
    CANCELLED(Reason.TIMEOUT, "The database gave up on a statement", "Check its load, and look for long locks."),
    READ_ONLY(Reason.READ_ONLY, "The database is read-only", "Point the URL at the primary."),
    CONFLICT(Reason.CONFLICT, "The transaction kept losing to others", "Retry."),
    LOCKED(Reason.LOCKED, "Another session holds a lock that Sleet needs", "End that transaction, or retry."),
    FILE_LOCKED(Reason.LOCKED, "Another process holds the lock on the SQLite file", "End its transaction, or retry."),
    COMMITS_HELD(
            Reason.LOCKED,
            "The server is holding back an earlier commit, and Sleet sends no more until that ends",
            "Check the server's synchronous replicas and its disk."),
    TOO_MANY_CONNECTIONS(
            Reason.OVERLOADED, "The database has no connection to spare", "Close some, or raise its limit."),
    OUT_OF_SPACE(Reason.OVERLOADED, "The database has run out of disk space or memory", "Free some."),
    BUSY(Reason.DATABASE_ERROR, "The database cannot run the transaction at present", "Retry, and see its log."),
    /** The failure of a driver or a pool, with no answer from the server. */
    OTHER(Reason.DATABASE_ERROR, "The driver or the pool failed", "Retry, and check the server and the network."),

    LOGIN(
            Reason.LOGIN_REFUSED,
            "The database refused the login",
            "Check the user, the password and the database's name."),
    ACCOUNT_LOCKED(Reason.LOGIN_REFUSED, "The database refused the login, as the account is locked", "Unlock it."),
    PASSWORD_EXPIRED(
            Reason.LOGIN_REFUSED, "The database refused the login, as the password has expired", "Set a new one."),
    HOST_BLOCKED(
            Reason.LOGIN_REFUSED,
            "The database refused the login, as it has blocked this host",
            "Flush the server's host cache."),
    PUBLIC_KEY(
            Reason.LOGIN_REFUSED,
            "The login needs an encrypted connection or the server's public key",
            "Turn TLS on with sslMode, or on a network that you trust add allowPublicKeyRetrieval=true to the URL."),
    TLS(
            Reason.LOGIN_REFUSED,
            "The driver and the server cannot agree on TLS",
            "Check the URL's SSL mode, and that the server's certificate is trusted."),
    URL(Reason.BAD_URL, "The driver cannot use the URL", "Check its host, its port and its options."),
    NO_CONNECTION_GIVEN(
            Reason.BAD_URL,
            "The data source gave no connection",
            "Check its settings. One that routes needs a default target, as Sleet's threads carry no routing key."),
    POOL_CLOSED(Reason.BAD_URL, "The application's pool is closed", "Close the IdDatabase before its DataSource."),
    DENIED(
            Reason.PRIVILEGE_MISSING,
            "The user lacks a privilege",
            "Grant SELECT, INSERT and UPDATE on the tables; migrating needs CREATE too."),
    SCHEMA(
            Reason.SCHEMA_MISSING,
            "A table or column is missing",
            "Run `sleet migrate`, call db.migrate(), or run the migrations in sql/, on this database."),
    NO_POSTGRESQL_SCHEMA(
            Reason.STATEMENT_REFUSED,
            "The schema for Sleet's tables does not exist",
            "Create it, or correct currentSchema in the URL or the account's search_path."),
    CHARACTER(Reason.STATEMENT_REFUSED, "A column cannot hold a character", "Check the character sets of the tables."),
    REFUSED(
            Reason.STATEMENT_REFUSED,
            "The database refuses one of Sleet's statements",
            "Check that the tables are as the migrations made them, and that no proxy or trigger is in the way."),
    UNKNOWN(
            Reason.STATEMENT_REFUSED,
            "The database keeps answering with an error",
            "Look that error up in the server's manual and its log, and correct the setting or the table that it names."),
    NOT_ROUTED(
            Reason.UNSUPPORTED_DATABASE,
            "ShardingSphere refuses one of Sleet's statements",
            "Run Sleet's migrations directly on one of its databases, and declare their tables as single tables."
                    + " Or give Sleet that database's own URL."),
    FILE_REPLACED(
            Reason.BAD_FILE,
            "The SQLite file was deleted or replaced while in use, so Sleet grants no more",
            "Put the latest copy back, run `sleet advance` if it is not the very same file, and restart."),
    FILE(
            Reason.BAD_FILE,
            "The SQLite file cannot be opened",
            "Check that its folder exists and is writable, and that it is a database.");

    private static final Set<Reason> PASSING = EnumSet.of(
            Reason.UNREACHABLE,
            Reason.TIMEOUT,
            Reason.READ_ONLY,
            Reason.CONFLICT,
            Reason.LOCKED,
            Reason.OVERLOADED,
            Reason.DATABASE_ERROR);

    private final Reason reason;
    private final String summary;
    private final String advice;

    Fault(Reason reason, String summary, String advice) {
        this.reason = reason;
        this.summary = summary;
        this.advice = advice;
    }

    public static Fault of(Throwable thrown) {
        Fault found = OTHER;
        // The deepest cause that says anything says most: a pool's timeout wraps the refusal that led to it.
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof Diagnosis diagnosis) {
                return diagnosis.fault;
            }
            Fault fault = DriverErrors.faultOf(cause);
            // A refusal behind a pool's timeout has been retried for all of that time already.
            boolean addsNothing = fault == OTHER || (fault == CONNECTION && (found == TIMEOUT || found.isLasting()));
            if (!addsNothing) {
                found = fault;
            }
        }
        return found;
    }

    /** Returns the first line of the message that says most. */
    public static String detail(Throwable thrown) {
        String deepest = thrown.getClass().getName();
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            String message = cause.getMessage();
            deepest = message == null ? deepest : message;
            if (cause instanceof Diagnosis) {
                break;
            }
        }
        return deepest.lines().findFirst().orElse("").strip();
    }

    public String advice() {
        return advice;
    }

    /** Returns whether it stays until a person changes something. */
    public boolean isLasting() {
        return !PASSING.contains(reason);
    }

    /** One locked row or missing table says nothing of the server, and must not stop other keys or the lease. */
    public boolean isOutage() {
        return this == CONNECTION || this == TIMEOUT || this == READ_ONLY;
    }

    public IdException toException(Throwable cause) {
        String problem = summary + " (" + detail(cause) + ").";
        return isLasting()
                ? new SetupException(reason, problem, advice, cause)
                : new UnavailableException(reason, problem, advice, cause);
    }
}
