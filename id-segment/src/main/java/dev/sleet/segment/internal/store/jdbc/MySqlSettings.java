package dev.sleet.segment.internal.store.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Gives a MySQL or MariaDB session Sleet's limits and isolation level. Neither has settings for one transaction. */
final class MySqlSettings {
    /** Unlike {@code SELECT @@name}, this does not fail on a name that the server lacks. */
    private static final String CURRENT = """
            SHOW VARIABLES WHERE variable_name IN ('innodb_lock_wait_timeout', 'lock_wait_timeout', 'wait_timeout',
                'transaction_isolation', 'tx_isolation', 'binlog_format')""";

    private MySqlSettings() {}

    /** Changes the settings, and returns the way to put them back. */
    static Session.Undo apply(Connection connection, Limits limits) throws SQLException {
        Map<String, String> before = read(connection);
        Map<String, String> changes = wanted(before, limits);
        changes.keySet().retainAll(before.keySet());
        set(connection, changes);
        before.keySet().retainAll(changes.keySet());
        return () -> set(connection, before);
    }

    private static Map<String, String> wanted(Map<String, String> current, Limits limits) {
        Map<String, String> wanted = new TreeMap<>();
        wanted.put("innodb_lock_wait_timeout", String.valueOf(limits.lockSeconds()));
        // This one covers locks on tables and on the whole server, and the wait of a commit for a backup.
        wanted.put("lock_wait_timeout", String.valueOf(limits.lockSeconds()));
        wanted.put("wait_timeout", String.valueOf(Limits.SILENCE_SECONDS));
        // READ COMMITTED locks no gaps, so it deadlocks least. A server that logs statements refuses writes under it.
        boolean logsStatements = "STATEMENT".equalsIgnoreCase(current.get("binlog_format"));
        wanted.put(
                current.containsKey("transaction_isolation") ? "transaction_isolation" : "tx_isolation",
                logsStatements ? "REPEATABLE-READ" : "READ-COMMITTED");
        return wanted;
    }

    private static Map<String, String> read(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(CURRENT)) {
            Map<String, String> values = new HashMap<>();
            while (rows.next()) {
                values.put(rows.getString(1), rows.getString(2));
            }
            return values;
        }
    }

    /** The values are Sleet's or the server's own, and go in as text because proxies follow settings by reading it. */
    private static void set(Connection connection, Map<String, String> values) throws SQLException {
        if (values.isEmpty()) {
            return;
        }
        String assignments = values.entrySet().stream()
                .map(setting -> setting.getKey() + " = "
                        + (setting.getKey().endsWith("isolation")
                                ? "'" + setting.getValue() + "'"
                                : setting.getValue()))
                .collect(Collectors.joining(", "));
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET SESSION " + assignments);
        }
    }
}
