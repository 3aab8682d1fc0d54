package dev.sleet.bench.numbers;

import dev.sleet.bench.Estimate;
import dev.sleet.bench.Report;
import dev.sleet.segment.GaplessNumbers;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.MySqlProcess;
import dev.sleet.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "gapless",
        description = "Measures gapless numbers beside a hand-written SELECT ... FOR UPDATE.",
        showDefaultValues = true)
public final class GaplessSpeed implements Callable<Integer> {
    private static final GaplessNumbers INVOICES = GaplessNumbers.of("invoice", "INV{date:yyyy}-{n:7}");
    private static final LocalDate DAY = LocalDate.parse("2026-03-07");
    private static final double GOAL = 0.9;

    @Option(names = "--seconds", description = "How long to run each of the four cases.")
    int seconds = 10;

    @Override
    public Integer call() throws Exception {
        Report report = new Report();
        report.paragraph("Transactions a second that take a number of one series, insert an invoice and commit.");
        report.table(List.of("database", "threads", "Sleet", "by hand", "share", "at least " + GOAL));
        try (MySqlProcess mySql = MySqlProcess.start()) {
            measure(mySql.createDatabase(), report);
        }
        try (TestDatabase postgreSql = Engine.POSTGRESQL.create()) {
            measure(postgreSql, report);
        }
        report.publish("gapless");
        return 0;
    }

    private void measure(TestDatabase database, Report report) throws Exception {
        database.execute("CREATE TABLE invoice (number VARCHAR(64) PRIMARY KEY)");
        database.execute("CREATE TABLE counter (name VARCHAR(64) PRIMARY KEY, next_value BIGINT NOT NULL)");
        database.execute("INSERT INTO counter VALUES ('invoice', 1000000)");
        for (int threads : List.of(1, 8)) {
            List<Connection> connections = new ArrayList<>();
            List<Callable<?>> sleet = new ArrayList<>();
            List<Callable<?>> byHand = new ArrayList<>();
            for (int i = 0; i < threads; i++) {
                Connection connection = database.connect();
                connections.add(connection);
                GaplessNumbers.createTable(connection);
                connection.setAutoCommit(false);
                sleet.add(() -> store(connection, INVOICES.next(connection, DAY)));
                byHand.add(() -> store(connection, nextByHand(connection)));
            }
            Race race = Race.run(sleet, byHand, Duration.ofSeconds(seconds));
            for (Connection connection : connections) {
                connection.close();
            }
            Estimate share = race.sleet().over(race.baseline());
            report.row(List.of(
                    database.engine() == Engine.MYSQL ? "MySQL" : "PostgreSQL",
                    String.valueOf(threads),
                    race.sleet().toString(),
                    race.baseline().toString(),
                    share.toString(),
                    share.verdict(share.mean() >= GOAL, GOAL)));
        }
    }

    private static String nextByHand(Connection connection) throws SQLException {
        try (PreparedStatement select = connection.prepareStatement(
                        "SELECT next_value FROM counter WHERE name = 'invoice' FOR UPDATE");
                PreparedStatement update =
                        connection.prepareStatement("UPDATE counter SET next_value = ? WHERE name = 'invoice'");
                ResultSet row = select.executeQuery()) {
            row.next();
            long value = row.getLong(1);
            update.setLong(1, value + 1);
            update.executeUpdate();
            return "OWN2026-" + value;
        }
    }

    private static String store(Connection connection, String number) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO invoice VALUES (?)")) {
            insert.setString(1, number);
            insert.executeUpdate();
        }
        connection.commit();
        return number;
    }
}
