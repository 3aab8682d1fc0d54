package dev.sleet.segment.internal.store.jdbc.dialect;

import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientConnectionException;
import java.sql.SQLTransientException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Tells the kind of one exception. Every dialect is asked, as a connection can fail before its dialect is known. */
public final class DriverErrors {
    private DriverErrors() {}

    /** Its driver parses SQL itself, and refuses with unchecked exceptions. One with a cause only wraps another fault. */
    public static boolean isRefusalOfShardingSphere(Throwable thrown) {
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
        Fault fault = Dialect.all().stream()
                .map(dialect -> dialect.faultOf(error))
                .filter(found -> found != Fault.OTHER)
                .findFirst()
                .orElseGet(() -> ofAnyDatabase(error));
        boolean timedOut = error instanceof SQLTimeoutException || error instanceof SQLTransientConnectionException;
        boolean saysNoMore = fault == Fault.OTHER || fault == Fault.CONNECTION;
        return timedOut && saysNoMore ? Fault.TIMEOUT : fault;
    }

    static Fault ofPhrase(SQLException error, List<Map.Entry<String, Fault>> phrases) {
        String text = error.toString();
        return phrases.stream()
                .filter(phrase -> text.contains(phrase.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(Fault.OTHER);
    }

    /** Judges what is particular to no database. The first two characters of a state are its class in the SQL standard. */
    private static Fault ofAnyDatabase(SQLException error) {
        String message = String.valueOf(error.getMessage());
        if (message.startsWith("No suitable driver")) {
            return Fault.URL;
        }
        if (message.startsWith("HikariDataSource") && message.endsWith("has been closed.")) {
            return Fault.POOL_CLOSED;
        }
        String state = Objects.requireNonNullElse(error.getSQLState(), "");
        return switch (state.substring(0, Math.min(2, state.length()))) {
            // PostgreSQL's driver gives 08004 when it has no password to send.
            case "08" -> state.equals("08004") ? Fault.LOGIN : Fault.CONNECTION;
            case "25" -> state.equals("25006") ? Fault.READ_ONLY : Fault.UNKNOWN;
            case "28" -> Fault.LOGIN;
            case "40" -> state.equals("40001") ? Fault.CONFLICT : Fault.BUSY;
            // An unsupported feature, bad data, a constraint, a prepared statement, the syntax, or a trigger's error.
            case "0A", "22", "23", "26", "42", "45" -> Fault.REFUSED;
            default -> ofUnlistedState(error, state);
        };
    }

    /** A server that answers with an error which is not known to pass will give the same answer again. */
    private static Fault ofUnlistedState(SQLException error, String state) {
        if (error instanceof SQLFeatureNotSupportedException) {
            return Fault.REFUSED;
        }
        // Connector/J gives S1 states to its own errors, such as an interrupted wait.
        boolean isFromServer = error.getErrorCode() > 0 || (!state.isEmpty() && !state.startsWith("S1"));
        return isFromServer && !(error instanceof SQLTransientException) ? Fault.UNKNOWN : Fault.OTHER;
    }
}
