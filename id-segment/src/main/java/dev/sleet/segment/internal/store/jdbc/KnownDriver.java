package dev.sleet.segment.internal.store.jdbc;

import java.util.Map;

/** The drivers whose options Sleet knows. Any other driver works too, with its own limit on the time to connect. */
enum KnownDriver {
    MYSQL(Dialect.MYSQL, "com.mysql.cj.jdbc.Driver", "com.mysql:mysql-connector-j"),
    MARIADB(Dialect.MYSQL, "org.mariadb.jdbc.Driver", "org.mariadb.jdbc:mariadb-java-client"),
    POSTGRESQL(Dialect.POSTGRESQL, "org.postgresql.Driver", "org.postgresql:postgresql"),
    SQLITE(Dialect.SQLITE, "org.sqlite.JDBC", "org.xerial:sqlite-jdbc");

    final Dialect dialect;
    final String className;
    final String artifact;

    KnownDriver(Dialect dialect, String className, String artifact) {
        this.dialect = dialect;
        this.className = className;
        this.artifact = artifact;
    }

    /** Loads the driver, which then registers itself, and returns whether it is on the class path. */
    boolean load() {
        try {
            Class.forName(className);
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    /** Returns the options of Sleet's own connections. */
    Map<String, String> options() {
        int connectSeconds = Limits.CONNECT_SECONDS;
        int replySeconds = Limits.ORDINARY.replySeconds();
        return switch (this) {
            case MYSQL ->
                Map.ofEntries(
                        Map.entry("connectTimeout", String.valueOf(connectSeconds * 1000)),
                        Map.entry("socketTimeout", String.valueOf(replySeconds * 1000)),
                        // A silent reconnect could split a transaction in two.
                        Map.entry("autoReconnect", "false"),
                        // Of several hosts, the server says which are read-only, and not their order in the URL.
                        Map.entry("failOverReadOnly", "false"),
                        Map.entry("retriesAllDown", "2"),
                        Map.entry("useLocalSessionState", "true"));
            case MARIADB ->
                Map.ofEntries(
                        Map.entry("connectTimeout", String.valueOf(connectSeconds * 1000)),
                        Map.entry("socketTimeout", String.valueOf(replySeconds * 1000)),
                        // A replay on another server would write values that were worked out from this one's rows.
                        Map.entry("transactionReplay", "false"),
                        Map.entry("retriesAllDown", "2"));
            case POSTGRESQL ->
                Map.ofEntries(
                        Map.entry("connectTimeout", String.valueOf(connectSeconds)),
                        Map.entry("socketTimeout", String.valueOf(replySeconds)),
                        // A statement that is prepared on the server would stay on a session that PgBouncer shares.
                        Map.entry("prepareThreshold", "0"));
            case SQLITE -> Map.of("journal_mode", "WAL", "synchronous", "FULL", "busy_timeout", "8000");
        };
    }
}
