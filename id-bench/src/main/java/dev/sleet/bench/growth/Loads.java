package dev.sleet.bench.growth;

import dev.sleet.bench.Login;
import dev.sleet.bench.Report;
import dev.sleet.testkit.MySqlProcess;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures what many keys cost in transactions: their first loads, and the poll for edited rows. */
@Command(name = "loads", description = "Measures warm(), many cold keys, and the poll.", showDefaultValues = true)
public final class Loads implements Callable<Integer> {
    @Option(names = "--rows", description = "The size of the larger table that is polled.")
    int rows = 1_000_000;

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        if (rows < PollCost.KEYS_IN_USE) {
            System.err.println("--rows must be " + PollCost.KEYS_IN_USE + " or more.");
            return 2;
        }
        Report report = new Report();
        report.table(List.of("work", "Sleet's goal", "measured", "verdict"));
        try (MySqlProcess mySql = MySqlProcess.start()) {
            // The cold keys come first, so that they meet a cold JVM as they would at a service's start.
            System.err.println("cold keys");
            ColdKeys.judge(Login.migrated(mySql.createDatabase()), report);
            System.err.println("warm()");
            WarmTime.judge(Login.migrated(mySql.createDatabase()), report);
            System.err.println("the poll");
            PollCost.judge(Login.migrated(mySql.createDatabase()), rows, report);
        }
        report.publish("loads");
        return 0;
    }
}
