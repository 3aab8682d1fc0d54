package dev.sleet.bench.growth;

import dev.sleet.bench.Subject;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import me.ahoo.cosid.jdbc.JdbcIdSegmentInitializer;

/** One subject's table of counters, on a server that is the benchmark's alone. */
final class KeyRows {
    private static final int ROWS_PER_INSERT = 10_000;

    /** Longer than the period of CosId's prefetcher. */
    private static final long QUIET_MILLIS = 1_200;

    private final Connection connection;
    private final boolean isCosId;

    KeyRows(Connection connection, Subject subject) throws SQLException {
        this.connection = connection;
        this.isCosId = subject == Subject.COSID;
        if (isCosId) {
            execute(JdbcIdSegmentInitializer.INIT_COSID_TABLE_SQL);
        }
    }

    /** Creates the rows in bulk. The names are the benchmark's own, and hold nothing to escape. */
    void insert(List<String> names) throws SQLException {
        String into = isCosId ? "cosid (name, last_max_id)" : "id_segment (name, next_value)";
        String prefix = isCosId ? Subject.COSID_NAMESPACE + "." : "";
        for (int from = 0; from < names.size(); from += ROWS_PER_INSERT) {
            execute("INSERT INTO " + into + " VALUES "
                    + names.subList(from, Math.min(names.size(), from + ROWS_PER_INSERT)).stream()
                            .map(name -> "('" + prefix + name + "', 1)")
                            .collect(Collectors.joining(",")));
        }
    }

    /** Sets whether a commit waits for the disk. Without that, loading is faster and leaves the same state in memory. */
    void setDurable(boolean durable) throws SQLException {
        int flag = durable ? 1 : 0;
        execute("SET GLOBAL innodb_flush_log_at_trx_commit = " + flag + ", GLOBAL sync_binlog = " + flag);
    }

    /** Returns a figure that every grant raises. */
    long granted() throws SQLException {
        String sql = isCosId ? "SELECT SUM(last_max_id) FROM cosid" : "SELECT SUM(next_value) FROM id_segment";
        try (Statement statement = connection.createStatement();
                ResultSet sum = statement.executeQuery(sql)) {
            sum.next();
            return sum.getLong(1);
        }
    }

    /** Waits until the background loads have ended, and returns {@link #granted}. */
    long awaitQuiet() throws SQLException, InterruptedException {
        for (long before = granted(); ; ) {
            Thread.sleep(QUIET_MILLIS);
            long after = granted();
            if (after == before) {
                return after;
            }
            before = after;
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
