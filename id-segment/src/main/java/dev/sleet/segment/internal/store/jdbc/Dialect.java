package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.SetupException;
import dev.sleet.core.internal.UserText;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that differs between databases, other than their migrations and error codes. */
public enum Dialect {
    MYSQL("com.mysql.cj.jdbc.Driver", "com.mysql:mysql-connector-j"),
    POSTGRESQL("org.postgresql.Driver", "org.postgresql:postgresql"),
    SQLITE("org.sqlite.JDBC", "org.xerial:sqlite-jdbc");

    static final int CONNECT_SECONDS = 3;
    static final int SOCKET_SECONDS = 4;
    static final int LOCK_SECONDS = 2;

    /** After this, the server ends a silent session, and so frees the locks of a process that froze mid-transaction. */
    static final int SILENCE_SECONDS = 45;

    final String driverClass;
    final String artifact;

    Dialect(String driverClass, String artifact) {
        this.driverClass = driverClass;
        this.artifact = artifact;
    }

    public static Dialect ofUrl(String url) {
        for (Dialect dialect : values()) {
            if (url.startsWith(dialect.urlPrefix())) {
                return dialect;
            }
        }
        // The URL itself stays out of the message, as it may hold a password.
        throw new SetupException("The JDBC URL must start with jdbc:mysql: (for MariaDB too), jdbc:postgresql: or"
                + " jdbc:sqlite:, as in jdbc:mysql://host:3306/database.");
    }

    static Dialect ofProduct(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "mysql", "mariadb" -> MYSQL;
            case "postgresql" -> POSTGRESQL;
            case "sqlite" -> SQLITE;
            default ->
                throw new SetupException("The DataSource is for " + UserText.quote(name)
                        + ". Use MySQL, MariaDB, PostgreSQL or SQLite, or IdDatabase.inMemory() in tests.");
        };
    }

    /** Returns the name of the dialect in URLs and in the {@code sql} folder. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    String urlPrefix() {
        return "jdbc:" + id() + ":";
    }

    Map<String, String> connectionProperties() {
        return switch (this) {
            // A silent reconnect could split a transaction in two.
            case MYSQL ->
                Map.of(
                        "connectTimeout",
                        CONNECT_SECONDS + "000",
                        "socketTimeout",
                        SOCKET_SECONDS + "000",
                        "autoReconnect",
                        "false",
                        "useLocalSessionState",
                        "true");
            case POSTGRESQL ->
                Map.of(
                        "connectTimeout", "" + CONNECT_SECONDS,
                        "socketTimeout", "" + SOCKET_SECONDS,
                        "ApplicationName", "sleet");
            case SQLITE -> Map.of("journal_mode", "WAL", "synchronous", "FULL", "busy_timeout", "8000");
        };
    }

    @Nullable
    String sessionSetup() {
        return switch (this) {
            case MYSQL ->
                "SET SESSION innodb_lock_wait_timeout = %d, lock_wait_timeout = 30, wait_timeout = %d"
                        .formatted(LOCK_SECONDS, SILENCE_SECONDS);
            case POSTGRESQL ->
                "SET lock_timeout = '%ds'; SET idle_in_transaction_session_timeout = '%ds'"
                        .formatted(LOCK_SECONDS, SILENCE_SECONDS);
            case SQLITE -> null;
        };
    }

    /**
     * Returns whether transactions are written out as statements, in auto-commit mode. SQLite has no row locks, so each
     * has to begin by locking the file, and its driver would begin the next one, and keep that lock, at every commit.
     */
    boolean locksWholeFile() {
        return this == SQLITE;
    }

    String locking(String select) {
        return locksWholeFile() ? select : select + " FOR UPDATE";
    }

    String insertIfAbsent(String into) {
        return this == MYSQL ? "INSERT IGNORE INTO " + into : "INSERT INTO " + into + " ON CONFLICT DO NOTHING";
    }

    /** Returns a query for Unix milliseconds that no session time zone affects. */
    String clockQuery() {
        return switch (this) {
            case MYSQL -> "SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000";
            case POSTGRESQL -> "SELECT CAST(FLOOR(EXTRACT(EPOCH FROM clock_timestamp()) * 1000) AS BIGINT)";
            case SQLITE -> "SELECT CAST(ROUND((julianday('now') - 2440587.5) * 86400000) AS INTEGER)";
        };
    }

    /** Returns a query for one row, in which each column is null or a setting that can lose commits. */
    String riskQuery() {
        return switch (this) {
            case MYSQL -> """
                    SELECT IF(@@innodb_flush_log_at_trx_commit IN (1, 3), NULL,
                              CONCAT('innodb_flush_log_at_trx_commit=', @@innodb_flush_log_at_trx_commit)),
                           IF(@@log_bin = 0 OR @@sync_binlog = 1, NULL, CONCAT('sync_binlog=', @@sync_binlog))""";
            case POSTGRESQL -> """
                    SELECT CASE current_setting('fsync') WHEN 'off' THEN 'fsync=off' END,
                           CASE current_setting('synchronous_commit') WHEN 'off' THEN 'synchronous_commit=off' END""";
            case SQLITE ->
                "SELECT CASE WHEN synchronous < 2 THEN 'synchronous=' || synchronous END FROM pragma_synchronous";
        };
    }

    /** Returns what must run before a migration. Only PostgreSQL fails when two sessions create one table. */
    List<String> migrationLock() {
        return this == POSTGRESQL
                ? List.of("SET LOCAL lock_timeout = '30s'", "SELECT pg_advisory_xact_lock(hashtext('dev.sleet'))")
                : List.of();
    }
}
