package dev.sleet.segment.internal.store.jdbc;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the settings with which a database can lose commits. This is only advice, so a refusal stops nothing. */
final class Durability {
    private static final Logger LOG = LoggerFactory.getLogger("dev.sleet");

    private Durability() {}

    /** Returns each such setting as {@code name=value}. */
    static List<String> risks(Session session) {
        Map<String, String> settings = settings(session);
        return settings.entrySet().stream()
                .filter(setting -> canLoseCommits(setting.getKey(), setting.getValue(), settings))
                .map(setting -> setting.getKey() + "=" + setting.getValue())
                .toList();
    }

    private static boolean canLoseCommits(String name, String value, Map<String, String> all) {
        return switch (name) {
            case "innodb_flush_log_at_trx_commit" -> value.equals("0") || value.equals("2");
            case "sync_binlog" -> !value.equals("1") && "on".equals(all.get("log_bin"));
            case "fsync", "synchronous_commit" -> value.equals("off");
            case "synchronous" -> value.equals("0") || value.equals("1");
            default -> false;
        };
    }

    private static Map<String, String> settings(Session session) {
        Optional<List<Map.Entry<String, String>>> rows = mySqlVariables(session)
                .or(() -> Probe.rows(
                        session,
                        query(session.dialect()),
                        row -> Map.entry(row.getString(1), String.valueOf(row.getString(2)))));
        if (rows.isEmpty()) {
            LOG.info("The database does not show its settings, so Sleet cannot check that it keeps every commit.");
        }
        Map<String, String> settings = new TreeMap<>();
        rows.orElse(List.of())
                .forEach(row -> settings.put(row.getKey(), row.getValue().toLowerCase(Locale.ROOT)));
        return settings;
    }

    /** Takes MySQL a tenth of the time of {@link #query}, but is refused by a server that lacks one of the variables. */
    private static Optional<List<Map.Entry<String, String>>> mySqlVariables(Session session) {
        if (session.dialect() != Dialect.MYSQL) {
            return Optional.empty();
        }
        return Probe.rows(
                        session,
                        "SELECT @@innodb_flush_log_at_trx_commit, @@log_bin, @@sync_binlog",
                        row -> List.of(
                                Map.entry("innodb_flush_log_at_trx_commit", String.valueOf(row.getString(1))),
                                Map.entry("log_bin", ReadOnlyCheck.isOff(row.getString(2)) ? "off" : "on"),
                                Map.entry("sync_binlog", String.valueOf(row.getString(3)))))
                .flatMap(rows -> rows.stream().findFirst());
    }

    /** Returns a query for names and values, which leaves out any name that the server lacks. */
    private static String query(Dialect dialect) {
        return switch (dialect) {
            case MYSQL ->
                "SHOW VARIABLES WHERE variable_name IN ('innodb_flush_log_at_trx_commit', 'log_bin', 'sync_binlog')";
            case POSTGRESQL -> "SELECT name, setting FROM pg_settings WHERE name IN ('fsync', 'synchronous_commit')";
            case SQLITE -> "SELECT 'synchronous', synchronous FROM pragma_synchronous";
        };
    }
}
