package dev.sleet.bench.growth;

import dev.sleet.bench.Login;
import dev.sleet.bench.Report;
import dev.sleet.bench.Subject;
import dev.sleet.segment.IdDatabase;
import dev.sleet.testkit.MySqlProcess;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures the start and the idle cost first, while the server has nothing left to flush, and then the keys. */
@Command(name = "growth", description = "Measures many keys, an idle generator and build().", showDefaultValues = true)
public final class Growth implements Callable<Integer> {
    private static final int LEAST_KEYS = 2 * KeysJvm.BUSY_KEYS;
    private static final int MOST_KEYS = 500_000;

    @Option(names = "--few", description = "The smaller number of keys.")
    int few = 10_000;

    @Option(names = "--many", description = "The larger number of keys.")
    int many = 100_000;

    @Option(names = "--cosid-many", description = "Take CosId to the larger number too, which adds minutes.")
    boolean cosIdMany;

    @Option(names = "--idle-seconds", description = "How long to watch the idle generator, which renews every 10 s.")
    int idleSeconds = 20;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (few < LEAST_KEYS || many <= few || many > MOST_KEYS || idleSeconds < 1) {
            System.err.println("--few must be " + LEAST_KEYS + " or more, --many above it and at most " + MOST_KEYS
                    + ", and --idle-seconds 1 or more.");
            return 2;
        }
        try (MySqlProcess mySql = MySqlProcess.start()) {
            TestDatabase database = mySql.createDatabase();
            List<StartTime> starts;
            IdleCost idle;
            System.err.println("build(), and an idle generator");
            try (IdDatabase sleet = Login.migrated(database).open()) {
                starts = List.of(StartTime.measure(database, sleet, 10), StartTime.measure(database, sleet, 990));
                idle = IdleCost.measure(sleet, idleSeconds);
            }
            Map<Subject, List<KeyFigures>> keys = new EnumMap<>(Subject.class);
            for (Subject subject : List.of(Subject.FLOOR, Subject.SLEET, Subject.COSID)) {
                List<Integer> sizes = subject == Subject.COSID && !cosIdMany ? List.of(few) : List.of(few, many);
                keys.put(subject, KeyGrowth.measure(subject, Login.migrated(mySql.createDatabase()), sizes));
            }

            Report report = new Report();
            KeyGrowth.write(keys, report);
            report.table(List.of("work", "Sleet's goal", "measured", "verdict"));
            KeyGrowth.judge(
                    keys.getOrDefault(Subject.SLEET, List.of()), keys.getOrDefault(Subject.FLOOR, List.of()), report);
            idle.judge(report);
            starts.forEach(start -> start.judge(report));
            report.publish("growth");
        }
        return 0;
    }
}
