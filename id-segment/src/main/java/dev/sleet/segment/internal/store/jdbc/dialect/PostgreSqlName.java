package dev.sleet.segment.internal.store.jdbc.dialect;

import static java.util.Objects.requireNonNullElse;

import dev.sleet.segment.internal.store.ServerName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The name of a PostgreSQL server. Its address is no part of it, as that depends on the client's route. */
public final class PostgreSqlName implements NameColumns {
    private static final List<String> PARTS = Stream.concat(
                    Stream.of("system", "timeline", "recovered"), TABLES.stream())
            .toList();

    @Override
    public List<Column> columns() {
        List<Column> columns = new ArrayList<>(List.of(
                new Column(READ_ONLY, "current_setting('transaction_read_only')"),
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
        TABLES.forEach(table -> columns.add(new Column(table, "(SELECT CAST(to_regclass('" + table + "') AS OID))")));
        return columns;
    }

    @Override
    public ServerName name(Map<String, @Nullable String> values) {
        Map<String, String> parts = new HashMap<>();
        PARTS.forEach(part -> NameColumns.addPart(parts, part, values.get(part)));
        String start = requireNonNullElse(values.get("start"), "");
        return new ServerName(identity(values), parts, "PostgreSQL", start, false, "on".equals(values.get("fsync")));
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
        // Each session has its own synchronous_commit. Once one has recorded the start time, all include it until the
        // next restart, or they would take turns to see a change of server.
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
