package dev.sleet.segment.internal.store.jdbc.dialect;

import static java.util.Objects.requireNonNullElse;

import dev.sleet.core.SetupException;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.store.ServerName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PostgreSQL, directly or through PgBouncer. */
record PostgreSql() implements Dialect {
    private static final List<KnownDriver> DRIVERS = List.of(new KnownDriver(
            "postgresql",
            "org.postgresql.Driver",
            "org.postgresql:postgresql",
            Map.ofEntries(
                    Map.entry("connectTimeout", String.valueOf(Limits.CONNECT_SECONDS)),
                    Map.entry("socketTimeout", String.valueOf(Limits.ORDINARY.replySeconds())),
                    // The driver's own savepoint would come before SET TRANSACTION, which then fails.
                    Map.entry("autosave", "never"),
                    // A statement that is prepared on the server would stay on a session that PgBouncer shares.
                    Map.entry("prepareThreshold", "0")),
            /* logsUrl= */ true,
            /* joinsStatements= */ true));

    /** The driver and PgBouncer report these with the state of a failed connection. */
    private static final List<Map.Entry<String, Fault>> PHRASES = List.of(
            Map.entry("The server does not support SSL", Fault.TLS),
            Map.entry("Invalid sslmode value", Fault.URL),
            Map.entry("authentication failed", Fault.LOGIN),
            Map.entry("no such database", Fault.LOGIN),
            Map.entry("no such user", Fault.LOGIN),
            Map.entry("no more connections allowed", Fault.TOO_MANY_CONNECTIONS));

    /** One table from each of the first two migrations, in any schema of the database. */
    private static final String SLEETS_TABLES = """
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relkind IN ('r', 'p') AND c.relname IN ('id_schema', 'id_guard')""";

    private static final String ON_SEARCH_PATH = "n.nspname = ANY (current_schemas(false))";

    @Override
    public List<KnownDriver> drivers() {
        return DRIVERS;
    }

    @Override
    public String clockQuery() {
        return "SELECT CAST(FLOOR(EXTRACT(EPOCH FROM clock_timestamp()) * 1000) AS BIGINT)";
    }

    /** What these set ends with the transaction, so nothing stays on a session that a pooler shares. */
    @Override
    public List<String> transactionSetup(Limits limits) {
        String settings = """
                SELECT set_config('application_name', 'sleet', true),
                       set_config('lock_timeout', '%ss', true),
                       set_config('statement_timeout', '%ss', true),
                       set_config('idle_in_transaction_session_timeout', '%ss', true),
                       set_config('sleet.session_commit', current_setting('synchronous_commit'), true),
                       set_config('synchronous_commit', REPLACE(current_setting('synchronous_commit'), 'off', 'on'), true)""";
        return List.of(
                "SET TRANSACTION ISOLATION LEVEL READ COMMITTED",
                settings.formatted(limits.lockSeconds(), limits.statementSeconds(), Limits.SILENCE_SECONDS));
    }

    @Override
    public boolean errorAbortsTransaction() {
        return true;
    }

    @Override
    public boolean takesWrites(Sql sql) throws SQLException {
        return sql.column("SHOW transaction_read_only").contains("off");
    }

    @Override
    public List<String> durabilityRisks(Sql sql) throws SQLException {
        return sql.column("SELECT name || '=off' FROM pg_settings WHERE name = 'fsync' AND setting = 'off'");
    }

    @Override
    public NameColumns nameColumns(Sql sql) {
        return new Name();
    }

    /** A second set of tables would start every counter again. */
    @Override
    public void checkTablesAreInReach(Sql sql) throws SQLException {
        List<String> doubled = sql.column("SELECT string_agg(quote_ident(n.nspname), ', ' ORDER BY n.nspname) "
                + SLEETS_TABLES + " AND " + ON_SEARCH_PATH + " GROUP BY c.relname HAVING COUNT(*) > 1");
        if (!doubled.isEmpty()) {
            throw new SetupException("Sleet's tables are in more than one schema of the search path, "
                    + UserText.quote(doubled.get(0)) + ", and the wrong set would repeat IDs. Drop the set that is"
                    + " unused, or name only the right schema with currentSchema in the URL.");
        }
        List<String> elsewhere = sql.column("SELECT quote_ident(n.nspname) " + SLEETS_TABLES
                + " AND c.relname = 'id_schema' AND to_regclass('id_schema') IS NULL ORDER BY 1");
        if (!elsewhere.isEmpty()) {
            throw new SetupException("Sleet's tables are in the schema " + UserText.quote(elsewhere.get(0))
                    + ", which this connection does not search, and a second set would repeat their IDs. Name that"
                    + " schema with currentSchema in the URL, and grant USAGE on it. If you do want separate tables"
                    + " with IDs of their own, run the SQL of `sleet migrate --print` in the new schema.");
        }
    }

    /** Two sessions that create one table would clash. A new table goes into the first schema of the search path. */
    @Override
    public void lockSchema(Sql sql) throws SQLException {
        sql.run("SELECT pg_advisory_xact_lock(hashtext('dev.sleet'))");
    }

    @Override
    public void beforeMigration(Sql sql) throws SQLException {
        lockSchema(sql);
        checkTablesAreInReach(sql);
        sql.run("""
                SELECT set_config('search_path',
                    CAST(relnamespace AS REGNAMESPACE) || ', ' || current_setting('search_path'), true)
                FROM pg_class WHERE oid = to_regclass('id_schema')""");
    }

    @Override
    public Fault faultOf(SQLException error) {
        return switch (requireNonNullElse(error.getSQLState(), "")) {
            case "57014" -> Fault.CANCELLED;
            // The server is shutting down or starting, or has ended the session.
            case "57P01", "57P02", "57P03", "57P05", "25P03", "25P04" -> Fault.CONNECTION;
            case "40P01" -> Fault.CONFLICT;
            case "55P03" -> Fault.LOCKED;
            case "53300" -> Fault.TOO_MANY_CONNECTIONS;
            case "53100", "53200" -> Fault.OUT_OF_SPACE;
            case "53000", "55006" -> Fault.BUSY;
            case "3D000" -> Fault.LOGIN;
            case "42501" -> Fault.DENIED;
            case "42703", "42P01" -> Fault.SCHEMA;
            case "3F000" -> Fault.NO_POSTGRESQL_SCHEMA;
            case "22021", "22P05" -> Fault.CHARACTER;
            case "P0001" -> Fault.REFUSED; // A trigger's error.
            default -> DriverErrors.ofPhrase(error, PHRASES);
        };
    }

    @Override
    public List<String> heldCommits(Sql sql) throws SQLException {
        return sql.column("""
                SELECT wait_event FROM pg_stat_activity
                WHERE usename = session_user AND datname = current_database() AND state = 'active' AND query = 'COMMIT'
                    AND query_start < clock_timestamp() - INTERVAL '2 seconds'""");
    }

    @Override
    public Optional<TableLockTest> tableLockTest(String table) {
        return Optional.of(new TableLockTest(
                "LOCK TABLE " + table + " IN ROW EXCLUSIVE MODE NOWAIT", "LOCK TABLE, VACUUM FULL or DDL"));
    }

    /** The server's address is no part of its name, as that depends on the client's route. */
    private static final class Name implements NameColumns {
        private static final List<String> PARTS = Stream.concat(
                        Stream.of("system", "timeline", "recovered"), TABLES.stream())
                .toList();

        @Override
        public List<Column> columns() {
            List<Column> columns = new ArrayList<>(List.of(
                    new Column("readOnly", "current_setting('transaction_read_only')"),
                    new Column("standby", "CAST(pg_is_in_recovery() AS INTEGER)"),
                    new Column("system", "(SELECT system_identifier FROM pg_control_system())"),
                    // The first eight characters of a WAL file's name are the timeline, which rises at every promotion.
                    new Column(
                            "timeline",
                            "(SELECT CASE WHEN NOT pg_is_in_recovery()"
                                    + " THEN SUBSTR(pg_walfile_name(pg_current_wal_lsn()), 1, 8) END)"),
                    // Crash recovery resets the statistics, and every copy of a running server begins with one.
                    new Column("recovered", "(SELECT " + epochMicros("stats_reset") + " FROM pg_stat_bgwriter)"),
                    new Column("start", epochMicros("pg_postmaster_start_time()")),
                    new Column("fsync", "current_setting('fsync')"),
                    new Column("sessionCommit", "current_setting('sleet.session_commit', true)"),
                    new Column("recorded", "g.server_identity")));
            TABLES.forEach(
                    table -> columns.add(new Column(table, "(SELECT CAST(to_regclass('" + table + "') AS OID))")));
            return columns;
        }

        @Override
        public ServerName name(Map<String, @Nullable String> values) {
            Map<String, String> parts = new HashMap<>();
            PARTS.forEach(part -> NameColumns.addPart(parts, part, values.get(part)));
            String start = requireNonNullElse(values.get("start"), "");
            // With neither of these, a new start time is the only sign of a promoted replica.
            boolean showsCopies = parts.containsKey("timeline") || parts.containsKey("recovered");
            boolean isDurable = showsCopies && "on".equals(values.get("fsync"));
            return new ServerName(identity(values), parts, "PostgreSQL", start, false, isDurable);
        }

        @Override
        public boolean isWritable(Map<String, @Nullable String> values) {
            return "off".equals(values.get("readOnly"));
        }

        private static @Nullable String identity(Map<String, @Nullable String> values) {
            String startMicros = values.get("start");
            if (startMicros == null || !"0".equals(values.get("standby"))) {
                return null;
            }
            String started = " started " + Long.parseLong(startMicros) / 1_000_000;
            if (values.get("system") == null || values.get("timeline") == null) {
                return "server" + started;
            }
            // Each session has its own synchronous_commit. Once one has recorded the start time, all include it until
            // the next restart, or they would take turns to see a change of server.
            boolean includesStart = "off".equals(values.get("fsync"))
                    || "off".equals(values.get("sessionCommit"))
                    || requireNonNullElse(values.get("recorded"), "").endsWith(started);
            return "system " + values.get("system") + " timeline " + values.get("timeline")
                    + (includesStart ? started : "");
        }

        private static String epochMicros(String time) {
            return "CAST(EXTRACT(EPOCH FROM " + time + ") * 1000000 AS BIGINT)";
        }
    }
}
