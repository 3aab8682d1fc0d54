package dev.sleet.segment.internal.store.jdbc;

import java.util.List;
import java.util.Set;

/**
 * Builds the SQL expression that names the server a statement runs on. The name changes whenever commits may have been
 * lost: on another server, and after a restart of one whose settings can lose commits in a crash. A synchronous cluster
 * loses nothing, so all of its members share one name.
 */
final class ServerIdentity {
    private static final String NONE = "NULL";

    private static final String MYSQL_VARIABLES = "SHOW VARIABLES WHERE variable_name IN ('server_uuid', 'log_bin',"
            + " 'innodb_flush_log_at_trx_commit', 'group_replication_group_name', 'wsrep_on')";

    private static final String POSTGRESQL_START =
            "' started ' || FLOOR(EXTRACT(EPOCH FROM pg_postmaster_start_time()))";

    /** The first eight characters of a WAL file's name are the timeline, which rises at every promotion. */
    private static final String POSTGRESQL_TIMELINE = "'system ' || (SELECT system_identifier FROM pg_control_system())"
            + " || ' timeline ' || SUBSTR(pg_walfile_name(pg_current_wal_lsn()), 1, 8)";

    /**
     * Each session has its own {@code synchronous_commit}. Once one of them has recorded the start time, all include it
     * until the next restart, or they would take turns to see a change of server.
     */
    private static final String POSTGRESQL_START_IF_LOSSY =
            "CASE WHEN 'off' IN (current_setting('fsync'), current_setting('synchronous_commit'))"
                    + " OR g.server_identity LIKE '%' || " + POSTGRESQL_START + " THEN " + POSTGRESQL_START
                    + " ELSE '' END";

    private ServerIdentity() {}

    /** Returns the most exact expression that this server and account can run, which may be {@code NULL}. It needs {@code id_guard g}. */
    static String expression(Session session) {
        List<String> candidates = switch (session.dialect()) {
            case MYSQL -> forMySql(session);
            // Some managed servers hide the timeline. Their start time also changes at every failover.
            case POSTGRESQL ->
                List.of(
                        unlessStandby(POSTGRESQL_TIMELINE + " || " + POSTGRESQL_START_IF_LOSSY),
                        unlessStandby("'server' || " + POSTGRESQL_START));
            case SQLITE -> List.of();
        };
        return candidates.stream()
                .filter(candidate -> Probe.refusal(session, "SELECT " + candidate + " FROM id_guard g")
                        .isEmpty())
                .findFirst()
                .orElse(NONE);
    }

    private static String unlessStandby(String name) {
        return "(SELECT CASE WHEN pg_is_in_recovery() THEN NULL ELSE " + name + " END)";
    }

    private static List<String> forMySql(Session session) {
        Set<String> variables = Set.copyOf(session.query(MYSQL_VARIABLES, row -> row.getString(1)));
        boolean isMariaDb = !variables.contains("server_uuid");
        String status = "(SELECT variable_value FROM " + (isMariaDb ? "information_schema" : "performance_schema")
                + ".global_status WHERE variable_name = '%s')";
        String server = isMariaDb
                ? "CONCAT('server ', @@server_id, ' at ', HEX(CRC32(@@hostname)), ':', @@port)"
                : "CONCAT('server ', @@server_uuid)";
        // Both terms are read at the start of the statement, so their difference is the same every time.
        String start = "CONCAT(' started ', UNIX_TIMESTAMP() - CAST(" + status.formatted("UPTIME") + " AS SIGNED))";
        String durable = "@@innodb_flush_log_at_trx_commit IN (1, 3) AND (@@log_bin = 0 OR @@sync_binlog = 1)";
        String name = "CONCAT(" + server + ", IF(" + durable + ", '', " + start + "))";
        if (variables.contains("group_replication_group_name")) {
            name = "COALESCE(CONCAT('group ', NULLIF(@@group_replication_group_name, '')), " + name + ")";
        }
        if (variables.contains("wsrep_on")) {
            String cluster = "CONCAT('cluster ', " + status.formatted("WSREP_CLUSTER_STATE_UUID") + ")";
            name = "IF(@@global.wsrep_on, " + cluster + ", " + name + ")";
        }
        return List.of(name, server);
    }
}
