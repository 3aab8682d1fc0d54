package dev.sleet.bench.poll;

import dev.sleet.bench.ChildJvm;
import dev.sleet.bench.Login;
import dev.sleet.bench.Report;
import dev.sleet.testkit.DatabaseProcess;
import dev.sleet.testkit.MySqlProcess;
import dev.sleet.testkit.PostgreSqlProcess;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Has each server count what one idle process sends it. */
@Command(
        name = "poll",
        description = "Measures the statements, transactions and CPU time of an idle process, on MySQL and PostgreSQL.",
        showDefaultValues = true)
public final class Poll implements Callable<Integer> {
    private static final int FLEET = 1_000;

    private static final String MYSQL_COUNTS = """
            SELECT SUM(IF(variable_name = 'Questions', variable_value, 0)),
                (SELECT count_star FROM performance_schema.events_transactions_summary_global_by_event_name)
            FROM performance_schema.global_status""";

    private static final String POSTGRESQL_COUNTS = """
            SELECT SUM(calls), SUM(calls) FILTER (WHERE query IN ('COMMIT', 'ROLLBACK')) FROM pg_stat_statements""";

    @Option(
            names = "--seconds",
            description = "How long to measure. A multiple of 30 holds whole periods of every task.")
    int seconds = 30;

    private record Counts(long statements, long transactions) {}

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        if (seconds < 1) {
            System.err.println("--seconds must be 1 or more.");
            return 2;
        }
        Report report = new Report();
        report.paragraph("One process with a lease and a key, at the default settings, over " + seconds + " s with no"
                + " call. The server counts the statements, with BEGIN and COMMIT. The whole process includes the JVM's"
                + " compiler and timers.");
        report.table(List.of(
                "database",
                "statements a second",
                "transactions a second",
                "statements for 1,000 processes",
                "transactions for 1,000 processes",
                "% of a core, Java threads",
                "% of a core, whole process"));
        ExecutorService threads = Executors.newCachedThreadPool();
        try (MySqlProcess mySql = MySqlProcess.start();
                PostgreSqlProcess postgres = PostgreSqlProcess.start("--shared_preload_libraries=pg_stat_statements")) {
            for (Future<List<String>> row : threads.<List<String>>invokeAll(List.of(
                    () -> measure("MySQL", mySql, "DO 0", MYSQL_COUNTS),
                    () -> measure("PostgreSQL", postgres, "CREATE EXTENSION pg_stat_statements", POSTGRESQL_COUNTS)))) {
                report.row(row.get());
            }
        } finally {
            threads.shutdownNow();
        }
        report.publish("poll");
        return 0;
    }

    private List<String> measure(String name, DatabaseProcess server, String setUpSql, String countsSql)
            throws IOException, InterruptedException, SQLException {
        Login login = Login.migrated(server.createDatabase());
        try (Connection connection = login.connect();
                Statement observer = connection.createStatement();
                ChildJvm child = new ChildJvm(IdleJvm.class, login, Map.of(), List.of(Integer.toString(seconds)))) {
            observer.execute(setUpSql);
            child.expect(IdleJvm.SETTLED);
            Counts before = count(observer, countsSql);
            Thread.sleep(seconds * 1_000L);
            Counts after = count(observer, countsSql);
            List<String> cpuNanos = child.finish();

            // One of the statements is the observer's.
            double statements = (after.statements() - before.statements() - 1.0) / seconds;
            double transactions = (double) (after.transactions() - before.transactions()) / seconds;
            return List.of(
                    name,
                    Report.number(statements),
                    Report.number(transactions),
                    Report.number(FLEET * statements),
                    Report.number(FLEET * transactions),
                    percentOfACore(cpuNanos.get(0)),
                    percentOfACore(cpuNanos.get(1)));
        }
    }

    private static Counts count(Statement observer, String sql) throws SQLException {
        try (ResultSet row = observer.executeQuery(sql)) {
            row.next();
            return new Counts(row.getLong(1), row.getLong(2));
        }
    }

    private String percentOfACore(String nanos) {
        return Report.number(100 * Long.parseLong(nanos) / (seconds * 1e9));
    }
}
