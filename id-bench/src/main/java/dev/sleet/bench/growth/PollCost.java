package dev.sleet.bench.growth;

import dev.sleet.bench.Login;
import dev.sleet.bench.Report;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The rows that the server reads for one poll of the keys in use, in a small table and then in a large one. */
final class PollCost {
    static final int KEYS_IN_USE = 100;

    /** An allocator polls 10 s after its start, and again 10 s later. */
    private static final long ONE_POLL_MILLIS = 11_000;

    private static final double SAME_COST = 1.2;

    private PollCost() {}

    static void judge(Login login, int rows, Report report) throws SQLException, InterruptedException {
        List<String> inUse = KeyRows.create(login, "used/", KEYS_IN_USE);
        long few = rowsReadByOnePoll(login, inUse);
        KeyRows.create(login, "idle/", rows - KEYS_IN_USE);
        long many = rowsReadByOnePoll(login, inUse);
        report.row(List.of(
                "the poll of " + KEYS_IN_USE + " keys in use, among " + Report.count(rows) + " rows",
                "the same cost as among " + KEYS_IN_USE + " (at most " + SAME_COST + " x)",
                Report.count(many) + " rows read against " + Report.count(few),
                Report.verdict(few >= KEYS_IN_USE && many <= SAME_COST * few)));
    }

    private static long rowsReadByOnePoll(Login login, List<String> keys) throws SQLException, InterruptedException {
        try (Connection connection = login.connect();
                IdDatabase db = login.open();
                SegmentAllocator segments = SegmentAllocator.builder(db).build()) {
            segments.warm(keys.toArray(String[]::new));
            long before = rowsRead(connection);
            Thread.sleep(ONE_POLL_MILLIS);
            return rowsRead(connection) - before;
        }
    }

    private static long rowsRead(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet status = statement.executeQuery("SHOW GLOBAL STATUS LIKE 'Innodb_rows_read'")) {
            status.next();
            return status.getLong(2);
        }
    }
}
