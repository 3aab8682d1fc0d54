package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.IdException;
import dev.sleet.core.SetupException;
import dev.sleet.core.UnavailableException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientConnectionException;
import org.jspecify.annotations.Nullable;

/** The kinds of SQL failure, and what each calls for. */
enum Fault {
    CONNECTION("The database cannot be reached", "Check the URL, the server and the network."),
    TIMEOUT("The database did not answer in time", "Check the server and the network."),
    READ_ONLY("The database is read-only", "Point the URL at the primary."),
    CONFLICT("The transaction kept losing to others", "Retry."),
    LOCKED("Another session holds a lock that Sleet needs", "End that transaction, or retry."),
    LOGIN("The database refused the login", "Check the user, the password and the database's name."),
    DENIED("The user lacks a privilege", "Grant SELECT, INSERT and UPDATE on the tables; migrating needs CREATE too."),
    SCHEMA("A table or column is missing", "Call db.migrate(), or run the migrations in sql/, on this database."),
    CHARACTER("A column cannot hold a character", "Check the character sets of the tables."),
    FILE(
            "The SQLite file cannot be opened",
            "Check that its folder exists and is writable, and that it is a database."),
    OTHER("The database failed", "Retry, and see the server's log.");

    private final String summary;
    private final String advice;

    Fault(String summary, String advice) {
        this.summary = summary;
        this.advice = advice;
    }

    /** A timeout has used up its share of a thread, so it is left to the next load or renewal. */
    boolean deservesRetry() {
        return this == CONNECTION || this == READ_ONLY || this == CONFLICT;
    }

    /** One locked row or missing table says nothing of the server, and must not stop other keys or the lease. */
    boolean tripsBreaker() {
        return this == CONNECTION || this == TIMEOUT || this == READ_ONLY;
    }

    IdException toException(Throwable cause) {
        String message = summary + " (" + detail(cause) + "). " + advice;
        return switch (this) {
            case LOGIN, DENIED, SCHEMA, CHARACTER, FILE -> new SetupException(message, cause);
            default -> new UnavailableException(message, cause);
        };
    }

    static Fault of(Throwable thrown) {
        Fault found = OTHER;
        // The deepest cause that says anything says most: a pool's timeout wraps the refusal that led to it.
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            Fault fault = ofOne(cause);
            boolean gaveUpWaiting = found == TIMEOUT && fault == CONNECTION;
            if (fault != OTHER && !gaveUpWaiting) {
                found = fault;
            }
        }
        return found;
    }

    private static Fault ofOne(Throwable thrown) {
        if (thrown instanceof SocketTimeoutException
                || thrown instanceof SQLTimeoutException
                || thrown instanceof SQLTransientConnectionException) {
            return TIMEOUT;
        }
        if (!(thrown instanceof SQLException e)) {
            return OTHER;
        }
        return e.getSQLState() == null ? ofSqlite(e) : ofServer(e.getErrorCode(), e.getSQLState());
    }

    /** MySQL tells by its error code, and PostgreSQL, whose code is always 0, by the SQL state. */
    private static Fault ofServer(int code, String state) {
        return switch (code) {
            case 1205 -> LOCKED;
            case 1020, 1213 -> CONFLICT;
            case 1290, 1792, 1836, 3989 -> READ_ONLY;
            case 1044, 1045, 1046, 1049, 1130, 1698, 1820, 1862, 3118 -> LOGIN;
            case 1142, 1143 -> DENIED;
            case 1054, 1146 -> SCHEMA;
            case 1267, 3988 -> CHARACTER;
            case 1053, 1927, 4031 -> CONNECTION;
            default ->
                switch (state) {
                    case "55P03" -> LOCKED;
                    case "40001", "40P01" -> CONFLICT;
                    case "25006" -> READ_ONLY;
                    case "28000", "28P01", "3D000" -> LOGIN;
                    // PostgreSQL's driver gives this when it has no password to send.
                    case "08004" -> code == 0 ? LOGIN : CONNECTION;
                    case "42501" -> DENIED;
                    case "42703", "42P01" -> SCHEMA;
                    case "22021", "22P05" -> CHARACTER;
                    default -> state.startsWith("08") || state.startsWith("57P") ? CONNECTION : OTHER;
                };
        };
    }

    private static Fault ofSqlite(SQLException e) {
        String message = String.valueOf(e.getMessage());
        if (message.contains("no such table") || message.contains("no such column")) {
            return SCHEMA;
        }
        if (message.contains("SQLITE_BUSY")) {
            return CONFLICT;
        }
        boolean badFile = message.contains("SQLITE_CANTOPEN")
                || message.contains("SQLITE_NOTADB")
                || message.contains("SQLITE_READONLY")
                || message.startsWith("path to ");
        return badFile ? FILE : OTHER;
    }

    private static String detail(Throwable thrown) {
        @Nullable String deepest = null;
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            deepest = cause.getMessage() == null ? deepest : cause.getMessage();
        }
        return deepest == null
                ? thrown.getClass().getName()
                : deepest.lines().findFirst().orElse("").strip();
    }
}
