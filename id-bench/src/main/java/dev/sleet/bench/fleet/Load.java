package dev.sleet.bench.fleet;

import dev.sleet.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;

/** Requests a second, as MySQL counted them. A grant is an update of {@code id_segment}, a renewal one of a worker. */
record Load(double grants, double grantsInBusiestSecond, double renewals) {
    private static final String UPDATES = "SELECT count_update FROM performance_schema.table_io_waits_summary_by_table"
            + " WHERE object_schema = DATABASE() AND object_name = ?";

    private record Reading(long grants, long renewals, long nanos) {
        static Reading of(PreparedStatement updates) throws SQLException {
            return new Reading(count(updates, "id_segment"), count(updates, "id_worker"), System.nanoTime());
        }

        double perSecond(long count, Reading earlier) {
            return count * 1e9 / (nanos - earlier.nanos);
        }
    }

    static Load measure(TestDatabase database, Duration window) throws SQLException, InterruptedException {
        try (Connection connection = database.connect();
                PreparedStatement updates = connection.prepareStatement(UPDATES)) {
            Reading first = Reading.of(updates);
            Reading latest = first;
            double busiest = 0;
            for (long second = 0; second < window.toSeconds(); second++) {
                Thread.sleep(1_000);
                Reading before = latest;
                latest = Reading.of(updates);
                busiest = Math.max(busiest, latest.perSecond(latest.grants() - before.grants(), before));
            }
            return new Load(
                    latest.perSecond(latest.grants() - first.grants(), first),
                    busiest,
                    latest.perSecond(latest.renewals() - first.renewals(), first));
        }
    }

    private static long count(PreparedStatement updates, String table) throws SQLException {
        updates.setString(1, table);
        try (ResultSet row = updates.executeQuery()) {
            if (!row.next()) {
                throw new IllegalStateException("MySQL has no figures for " + table + ". Is performance_schema on?");
            }
            return row.getLong(1);
        }
    }
}
