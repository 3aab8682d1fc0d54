package dev.sleet.bench.growth;

import dev.sleet.bench.Login;
import dev.sleet.bench.Report;
import dev.sleet.bench.Subject;
import dev.sleet.testkit.MySqlProcess;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Takes each subject through two numbers of keys. */
@Command(
        name = "growth",
        description = "Measures the cost of a call and the heap, with many keys.",
        showDefaultValues = true)
public final class Growth implements Callable<Integer> {
    private static final int LEAST_KEYS = 2 * KeysJvm.BUSY_KEYS;
    private static final int MOST_KEYS = 500_000;

    @Option(names = "--few", description = "The smaller number of keys.")
    int few = 10_000;

    @Option(names = "--many", description = "The larger number of keys.")
    int many = 100_000;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (few < LEAST_KEYS || many <= few || many > MOST_KEYS) {
            System.err.println(
                    "--few must be " + LEAST_KEYS + " or more, --many above it and at most " + MOST_KEYS + ".");
            return 2;
        }
        try (MySqlProcess mySql = MySqlProcess.start()) {
            Map<Subject, List<KeyFigures>> keys = new EnumMap<>(Subject.class);
            for (Subject subject : List.of(Subject.FLOOR, Subject.SLEET, Subject.COSID)) {
                // CosId would take minutes to load the larger number.
                List<Integer> sizes = subject == Subject.COSID ? List.of(few) : List.of(few, many);
                keys.put(subject, KeyGrowth.measure(subject, Login.migrated(mySql.createDatabase()), sizes));
            }

            Report report = new Report();
            KeyGrowth.write(keys, report);
            report.publish("growth");
        }
        return 0;
    }
}
