package dev.sleet.bench.speed;

import dev.sleet.bench.ChildJvm;
import dev.sleet.bench.Login;
import dev.sleet.bench.Report;
import dev.sleet.bench.Subject;
import dev.sleet.core.IdLayout;
import dev.sleet.testkit.MySqlProcess;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures a generator whose callers want far more IDs than its layout has. */
@Command(
        name = "crowd",
        description = "Saturates the JS_SAFE layout from hundreds of threads, beside CosId.",
        showDefaultValues = true)
public final class Crowd implements Callable<Integer> {
    private static final long LAYOUT_IDS_PER_SECOND = 1_000L << IdLayout.JS_SAFE.sequenceBits();
    private static final long GOAL_IDS_PER_SECOND = LAYOUT_IDS_PER_SECOND * 95 / 100;

    /** The default call timeout. A thread that waits longer for one ID counts as starved. */
    private static final long STARVED_AFTER_MILLIS = 1_000;

    @Option(names = "--threads", description = "How many threads call.")
    int threads = 500;

    record Result(long idsPerSecond, long idsPerSecondAfter, long failedCalls, long fewestIds, long longestCallMillis) {
        static Result parse(String line) {
            long[] n = Arrays.stream(line.split(" ", -1))
                    .mapToLong(Long::parseLong)
                    .toArray();
            return new Result(n[0], n[1], n[2], n[3], n[4]);
        }

        String toLine() {
            return idsPerSecond + " " + idsPerSecondAfter + " " + failedCalls + " " + fewestIds + " "
                    + longestCallMillis;
        }
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (MySqlProcess mySql = MySqlProcess.start()) {
            Login login = Login.migrated(mySql.createDatabase());
            summarize(threads, measure(Subject.SLEET, login), measure(Subject.COSID, login))
                    .publish("crowd");
        }
        return 0;
    }

    private Result measure(Subject subject, Login login) throws IOException, InterruptedException {
        try (ChildJvm child = new ChildJvm(CrowdJvm.class, login, Map.of(), List.of(subject.name(), "" + threads))) {
            return Result.parse(child.finish().get(0));
        }
    }

    static Report summarize(int threads, Result sleet, Result cosId) {
        Report report = new Report();
        report.paragraph("%s threads draw from JS_SAFE, which has %s IDs a second, for %s s. Then all but %s stop."
                .formatted(
                        threads,
                        Report.count(LAYOUT_IDS_PER_SECOND),
                        CrowdJvm.SPIKE.toSeconds(),
                        CrowdJvm.THREADS_AFTER));
        report.table(List.of("measure", Subject.SLEET.label(), Subject.COSID.label(), "Sleet's goal", "verdict"));
        String fullRate = "at least " + Report.count(GOAL_IDS_PER_SECOND);
        report.row(row(
                "IDs a second",
                sleet.idsPerSecond(),
                cosId.idsPerSecond(),
                fullRate,
                sleet.idsPerSecond() >= GOAL_IDS_PER_SECOND));
        report.row(row(
                "IDs in the second after",
                sleet.idsPerSecondAfter(),
                cosId.idsPerSecondAfter(),
                fullRate,
                sleet.idsPerSecondAfter() >= GOAL_IDS_PER_SECOND));
        report.row(row("failed calls", sleet.failedCalls(), cosId.failedCalls(), "none", sleet.failedCalls() == 0));
        report.row(row("fewest IDs of a thread", sleet.fewestIds(), cosId.fewestIds(), "some", sleet.fewestIds() > 0));
        report.row(row(
                "longest call, in ms",
                sleet.longestCallMillis(),
                cosId.longestCallMillis(),
                "under " + Report.count(STARVED_AFTER_MILLIS),
                sleet.longestCallMillis() < STARVED_AFTER_MILLIS));
        return report;
    }

    private static List<String> row(String measure, long sleet, long cosId, String goal, boolean met) {
        return List.of(measure, Report.count(sleet), Report.count(cosId), goal, Report.verdict(met));
    }
}
