package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.IdException.Reason;
import dev.sleet.core.SetupException;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.store.jdbc.dialect.MySqlName;
import dev.sleet.segment.internal.store.jdbc.dialect.NameColumns;
import dev.sleet.segment.internal.store.jdbc.dialect.PostgreSqlName;
import dev.sleet.segment.internal.store.jdbc.dialect.SqliteName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** The kinds of SQL that Sleet speaks, and the statements that differ between them. */
public enum Dialect {
    /** MariaDB's too. */
    MYSQL,
    POSTGRESQL,
    SQLITE;

    /** Returns the dialect that a URL names, for work that opens no connection. */
    public static Dialect ofUrl(String url) {
        return new JdbcUrl(url)
                .knownDriver()
                .map(driver -> driver.dialect)
                .orElseThrow(() -> new SetupException(
                        Reason.BAD_URL, "The URL does not name its kind of database.", JdbcUrl.USUAL_FORMS, null));
    }

    static Dialect of(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product.toLowerCase(Locale.ROOT)) {
            case "mysql", "mariadb" -> MYSQL;
            case "postgresql" -> POSTGRESQL;
            case "sqlite" -> SQLITE;
            default ->
                throw new SetupException(
                        Reason.UNSUPPORTED_DATABASE,
                        "The database is " + UserText.quote(product) + ", which Sleet does not run on.",
                        "Use MySQL, MariaDB, PostgreSQL or SQLite, or IdDatabase.inMemory() in tests.",
                        null);
        };
    }

    /** Returns the name of the dialect in URLs and in the {@code sql} folder. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    /**
     * Returns the statements that open a transaction. What they set ends with it, so nothing stays on a session that a
     * pooler shares. MySQL has no such settings, and gets its own from {@link MySqlSettings}.
     */
    List<String> transactionSetup(Limits limits) {
        return switch (this) {
            case MYSQL -> List.of();
            case POSTGRESQL ->
                List.of("SET TRANSACTION ISOLATION LEVEL READ COMMITTED", """
                        SELECT set_config('application_name', 'sleet', true),
                               set_config('lock_timeout', '%ss', true),
                               set_config('statement_timeout', '%ss', true),
                               set_config('idle_in_transaction_session_timeout', '%ss', true),
                               set_config('sleet.session_commit', current_setting('synchronous_commit'), true),
                               set_config('synchronous_commit',
                                   REPLACE(current_setting('synchronous_commit'), 'off', 'on'), true)""".formatted(
                                limits.lockSeconds(), limits.statementSeconds(), Limits.SILENCE_SECONDS));
            case SQLITE -> List.of("BEGIN IMMEDIATE");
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

    /**
     * Marks a query that has to run on the primary. MySQL's proxies commonly send a replica whatever begins with SELECT
     * and does not end in FOR UPDATE, and everything else to the primary.
     */
    String forPrimary(String select) {
        return this == MYSQL && !select.endsWith("FOR UPDATE") ? "(" + select + ")" : select;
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

    NameColumns nameColumns(Function<String, List<String>> query) {
        return switch (this) {
            case MYSQL -> new MySqlName(query);
            case POSTGRESQL -> new PostgreSqlName();
            case SQLITE -> new SqliteName();
        };
    }

    /** Returns what must run before a migration. Only PostgreSQL fails when two sessions create one table. */
    List<String> migrationLock() {
        return this == POSTGRESQL ? List.of("SELECT pg_advisory_xact_lock(hashtext('dev.sleet'))") : List.of();
    }
}
