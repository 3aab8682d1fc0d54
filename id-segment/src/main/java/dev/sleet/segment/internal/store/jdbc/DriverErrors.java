package dev.sleet.segment.internal.store.jdbc;

import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Reads the codes, states and words with which servers, drivers and poolers report a failure. */
final class DriverErrors {
    /** For errors that have no code of their own, or share a code with errors of another kind. */
    private static final List<Map.Entry<String, Fault>> PHRASES = List.of(
            // MySQL's and MariaDB's drivers.
            Map.entry("Public Key Retrieval is not allowed", Fault.PUBLIC_KEY),
            Map.entry("RSA public key is not available", Fault.PUBLIC_KEY),
            Map.entry("SSL Connection required", Fault.TLS),
            Map.entry("ssl not enabled in the server", Fault.TLS),
            Map.entry("Self signed certificates", Fault.TLS),
            Map.entry("WrongArgumentException", Fault.URL),
            Map.entry("The connection property", Fault.URL),
            Map.entry("error parsing url", Fault.URL),
            Map.entry("Connection is read-only", Fault.READ_ONLY),
            // Group Replication, for a commit that lost to one on another member.
            Map.entry("Got error 149", Fault.CONFLICT),
            // PostgreSQL's driver, and PgBouncer.
            Map.entry("The server does not support SSL", Fault.TLS),
            Map.entry("Invalid sslmode value", Fault.URL),
            Map.entry("authentication failed", Fault.LOGIN),
            Map.entry("no such database", Fault.LOGIN),
            Map.entry("no such user", Fault.LOGIN),
            Map.entry("no more connections allowed", Fault.TOO_MANY_CONNECTIONS),
            // SQLite.
            Map.entry("no such table", Fault.SCHEMA),
            Map.entry("no such column", Fault.SCHEMA),
            Map.entry("has no column named", Fault.SCHEMA),
            Map.entry("SQLITE_BUSY", Fault.FILE_LOCKED),
            Map.entry("SQLITE_LOCKED", Fault.FILE_LOCKED),
            // Two connections were switching a new file to WAL at once, and the other removed the old journal first.
            Map.entry("SQLITE_IOERR_DELETE_NOENT", Fault.FILE_LOCKED),
            Map.entry("SQLITE_FULL", Fault.OUT_OF_SPACE),
            Map.entry("SQLITE_CANTOPEN", Fault.FILE),
            Map.entry("SQLITE_CORRUPT", Fault.FILE),
            Map.entry("SQLITE_NOTADB", Fault.FILE),
            Map.entry("SQLITE_READONLY", Fault.FILE),
            Map.entry("SQLException: path to ", Fault.FILE),
            Map.entry("SQLITE_CONSTRAINT", Fault.REFUSED),
            Map.entry("SQLITE_ERROR", Fault.REFUSED),
            // DriverManager.
            Map.entry("No suitable driver", Fault.URL));

    private DriverErrors() {}

    /** Its driver parses SQL itself, and refuses with unchecked exceptions. One with a cause only wraps another fault. */
    static boolean isRefusalOfShardingSphere(Throwable thrown) {
        return thrown.getCause() == null && thrown.getClass().getName().startsWith("org.apache.shardingsphere.");
    }

    /** Judges one exception, and not its causes. */
    static Fault faultOf(Throwable thrown) {
        if (thrown instanceof SocketTimeoutException) {
            return Fault.TIMEOUT;
        }
        if (thrown instanceof CertificateException) {
            return Fault.TLS;
        }
        if (!(thrown instanceof SQLException error)) {
            return isRefusalOfShardingSphere(thrown) ? Fault.NOT_ROUTED : Fault.OTHER;
        }
        String state = Objects.requireNonNullElse(error.getSQLState(), "");
        Fault fault = Stream.of(ofMySqlCode(error.getErrorCode()), ofPhrase(error.toString()), ofState(state))
                .filter(found -> found != Fault.OTHER)
                .findFirst()
                .orElse(error instanceof SQLFeatureNotSupportedException ? Fault.REFUSED : Fault.OTHER);
        boolean timedOut = error instanceof SQLTimeoutException || error instanceof SQLTransientConnectionException;
        return timedOut && (fault == Fault.OTHER || fault == Fault.CONNECTION) ? Fault.TIMEOUT : fault;
    }

    /** PostgreSQL's code is always 0, and SQLite's driver gives codes below 1,000. */
    private static Fault ofMySqlCode(int code) {
        return switch (code) {
            case 1053, 1927, 3100, 4031 -> Fault.CONNECTION; // The server, or its place in a group, is going away.
            case 1317, 1969, 3024 -> Fault.CANCELLED;
            case 1290, 1792, 1836, 1874, 3989 -> Fault.READ_ONLY;
            case 1020, 1213, 3101, 9007 -> Fault.CONFLICT; // The last two are Group Replication's and TiDB's.
            case 1205 -> Fault.LOCKED;
            case 1040, 1203, 1226 -> Fault.TOO_MANY_CONNECTIONS;
            case 1021, 1037, 1041, 1114 -> Fault.OUT_OF_SPACE;
            case 1044, 1045, 1046, 1049, 1130, 1251, 1524, 1698 -> Fault.LOGIN;
            case 3118, 3955, 4150, 4151 -> Fault.ACCOUNT_LOCKED;
            case 1820, 1862 -> Fault.PASSWORD_EXPIRED;
            case 1129 -> Fault.HOST_BLOCKED;
            case 3159 -> Fault.TLS;
            case 1142, 1143, 1227 -> Fault.DENIED;
            case 1054, 1146 -> Fault.SCHEMA;
            case 1267, 1366, 3988 -> Fault.CHARACTER;
            case 1193, 1364, 1665, 3098 -> Fault.REFUSED; // An unknown variable, or a table that breaks a rule.
            default -> Fault.OTHER;
        };
    }

    private static Fault ofPhrase(String text) {
        return PHRASES.stream()
                .filter(phrase -> text.contains(phrase.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(Fault.OTHER);
    }

    private static Fault ofState(String state) {
        return switch (state) {
            case "57014" -> Fault.CANCELLED;
            case "25006" -> Fault.READ_ONLY;
            case "40001", "40P01" -> Fault.CONFLICT;
            case "55P03" -> Fault.LOCKED;
            case "53300" -> Fault.TOO_MANY_CONNECTIONS;
            case "53100", "53200" -> Fault.OUT_OF_SPACE;
            // PostgreSQL's driver gives 08004 when it has no password to send.
            case "08004", "3D000" -> Fault.LOGIN;
            case "42501" -> Fault.DENIED;
            case "42703", "42P01" -> Fault.SCHEMA;
            case "3F000" -> Fault.NO_POSTGRESQL_SCHEMA;
            case "22021", "22P05" -> Fault.CHARACTER;
            default -> ofStateClass(state.length() < 2 ? "" : state.substring(0, 2));
        };
    }

    /** The first two characters of a state give its class in the SQL standard. */
    private static Fault ofStateClass(String stateClass) {
        return switch (stateClass) {
            case "08", "57" -> Fault.CONNECTION;
            case "28" -> Fault.LOGIN;
            // An unsupported feature, bad data, a constraint, a prepared statement, the syntax, or a trigger's error.
            case "0A", "22", "23", "26", "42", "45", "P0" -> Fault.REFUSED;
            default -> Fault.OTHER;
        };
    }
}
