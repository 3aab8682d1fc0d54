package dev.sleet.segment.internal.store.jdbc.dialect;

import static dev.sleet.segment.internal.store.jdbc.dialect.NameColumns.addPart;
import static java.util.Objects.requireNonNullElse;

import dev.sleet.segment.internal.store.ServerName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The name of a MySQL or MariaDB server, or of the cluster that it belongs to. */
final class MySqlName implements NameColumns {
    static final List<String> OPTIONAL_VARIABLES = List.of("server_uuid", "group_replication_group_name", "wsrep_on");

    /** Every TiDB server gives this UUID. */
    private static final String NO_UUID = "00000000-0000-0000-0000-000000000000";

    /** {@code UUID_SHORT()} counts up from the server's start time shifted by 24 bits, so a restart changes this. */
    private static final String RUN = "CRC32(CONCAT(@@hostname, ':', @@port, ':', UUID_SHORT() >> 24))";

    /** Unlike the statistics beside it, {@code create_time} is never cached. */
    private static final String TABLE_TIMES =
            "(SELECT GROUP_CONCAT(LOWER(table_name), '=', UNIX_TIMESTAMP(create_time))"
                    + " FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name IN ('"
                    + String.join("', '", TABLES) + "'))";

    /** A view's ID has a stem that lasts until the group is bootstrapped anew. Reading it needs a grant. */
    private static final String GROUP_BOOTSTRAP = "(SELECT SUBSTRING_INDEX(MAX(view_id), ':', 1)"
            + " FROM performance_schema.replication_group_member_stats)";

    private final Set<String> variables;
    private volatile @Nullable KnownStart knownStart;

    private record KnownStart(long run, long epochSeconds) {}

    /** @param variables those of {@link #OPTIONAL_VARIABLES} that the server has */
    MySqlName(Set<String> variables) {
        this.variables = Set.copyOf(variables);
    }

    @Override
    public List<Column> columns() {
        List<Column> columns = new ArrayList<>(List.of(
                new Column("readOnly", "@@read_only"),
                new Column("engineReadOnly", "@@innodb_read_only"),
                new Column(
                        "server",
                        isMariaDb()
                                ? "CONCAT(@@server_id, ' at ', HEX(CRC32(@@hostname)), ':', @@port)"
                                : "@@server_uuid"),
                new Column("host", "CONCAT(@@hostname, ':', @@port)"),
                new Column(
                        "durable",
                        "IF(@@innodb_flush_log_at_trx_commit IN (1, 3) AND (@@log_bin = 0 OR @@sync_binlog = 1), 1, 0)"),
                // Both terms are read at the start of the statement, so their difference is the same every time.
                new Column("start", "UNIX_TIMESTAMP() - CAST(" + status("UPTIME") + " AS SIGNED)"),
                new Column("run", RUN),
                new Column("tables", TABLE_TIMES)));
        if (variables.contains("group_replication_group_name")) {
            columns.add(new Column("group", "NULLIF(@@group_replication_group_name, '')"));
            columns.add(new Column("onePrimary", "IF(@@group_replication_single_primary_mode, 1, 0)"));
            columns.add(new Column("bootstrap", GROUP_BOOTSTRAP));
        }
        if (variables.contains("wsrep_on")) {
            // Percona XtraDB Cluster has only the session's variable.
            columns.add(new Column("globalWsrep", "IF(@@global.wsrep_on, 1, 0)"));
            columns.add(new Column("cluster", "IF(@@wsrep_on, " + status("WSREP_CLUSTER_STATE_UUID") + ", NULL)"));
            columns.add(new Column("membership", "IF(@@wsrep_on, " + status("WSREP_CLUSTER_CONF_ID") + ", NULL)"));
        }
        return columns;
    }

    /** To show its uptime, the server sums the status of all its sessions. So it is asked once for each of its runs. */
    @Override
    public Map<String, String> cheapest(Map<String, String> accepted) {
        KnownStart known = knownStart;
        if (known == null) {
            return accepted;
        }
        Map<String, String> cheaper = new LinkedHashMap<>(accepted);
        cheaper.computeIfPresent(
                "start",
                (label, sql) -> "IF(" + RUN + " = " + known.run + ", " + known.epochSeconds + ", " + sql + ")");
        return cheaper;
    }

    @Override
    public ServerName name(Map<String, @Nullable String> values) {
        String start = values.get("start");
        String run = values.get("run");
        if (start != null && run != null) {
            knownStart = new KnownStart(Long.parseLong(run), Long.parseLong(start));
        }
        Map<String, String> parts = sharedParts(values);
        boolean isCluster = !parts.isEmpty();
        String membership = values.get("membership");
        return new ServerName(
                identity(values),
                isCluster ? parts : ownParts(values),
                NameColumns.plain(requireNonNullElse(values.get("host"), "")),
                requireNonNullElse(start, "") + (isCluster && membership != null ? "/" + membership : ""),
                parts.containsKey("cluster") || (isCluster && !"1".equals(values.get("onePrimary"))),
                isCluster || "1".equals(values.get("durable")));
    }

    @Override
    public boolean isWritable(Map<String, @Nullable String> values) {
        return MySql.isOff(values.get("readOnly")) && MySql.isOff(values.getOrDefault("engineReadOnly", "0"));
    }

    /** Returns the name of the server's cluster, if it is in one. A synchronous cluster loses nothing when a member fails. */
    private static Map<String, String> sharedParts(Map<String, @Nullable String> values) {
        Map<String, String> parts = new HashMap<>();
        addPart(parts, "cluster", values.get("cluster"));
        if (values.get("group") != null) {
            addPart(parts, "group", values.get("group"));
            addPart(parts, "bootstrap", values.get("bootstrap"));
        }
        return parts;
    }

    private static Map<String, String> ownParts(Map<String, @Nullable String> values) {
        Map<String, String> parts = new HashMap<>();
        // Each of TiDB's stateless servers has a host of its own, which says nothing of the data behind them.
        if (NO_UUID.equals(values.get("server"))) {
            return parts;
        }
        addPart(parts, "server", values.get("server"));
        addPart(parts, "host", values.get("host"));
        for (String table : requireNonNullElse(values.get("tables"), "").split(",", -1)) {
            String[] nameAndTime = table.split("=", 2);
            if (nameAndTime.length == 2) {
                addPart(parts, nameAndTime[0], nameAndTime[1]);
            }
        }
        return parts;
    }

    /** Sleet 0.2.0 falls back on the server's bare name if it is refused any of the rest. */
    private @Nullable String identity(Map<String, @Nullable String> values) {
        String server = prefixed("server ", values.get("server"));
        boolean readsAll = values.containsKey("start")
                && values.containsKey("durable")
                && values.containsKey("group") == variables.contains("group_replication_group_name")
                && values.containsKey("globalWsrep") == variables.contains("wsrep_on");
        if (server == null || !readsAll) {
            return server;
        }
        if ("1".equals(values.get("globalWsrep"))) {
            return prefixed("cluster ", values.get("cluster"));
        }
        if (values.get("group") != null) {
            return "group " + values.get("group");
        }
        return "1".equals(values.get("durable")) ? server : prefixed(server + " started ", values.get("start"));
    }

    private boolean isMariaDb() {
        return !variables.contains("server_uuid");
    }

    /** With {@code =} for LIKE, MySQL would read the value while it plans, even in a branch that is not taken. */
    private String status(String name) {
        return "(SELECT variable_value FROM " + (isMariaDb() ? "information_schema" : "performance_schema")
                + ".global_status WHERE variable_name LIKE '" + name + "')";
    }

    private static @Nullable String prefixed(String prefix, @Nullable String value) {
        return value == null ? null : prefix + value;
    }
}
