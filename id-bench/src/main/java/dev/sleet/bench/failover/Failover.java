package dev.sleet.bench.failover;

import static java.util.Objects.requireNonNull;

import dev.sleet.testkit.ReplicatedPair;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The command that runs lossy failovers on real servers. */
@Command(
        name = "failover",
        sortOptions = false,
        description = "Lets a replica lag, kills its primary and promotes it, while services start before, during and"
                + " after the lost time. Every ID is checked. It exits with 1 on a repeat, or if a call fails on a"
                + " generator that holds a lease.")
public final class Failover implements Callable<Integer> {
    private static final int MOST_FAILOVERS = 1_000;
    private static final int MOST_PAIRS = 16;

    @Option(names = "--database", paramLabel = "KIND", description = "mysql, mariadb or postgresql: mysql unless set.")
    private Kind kind = Kind.MYSQL;

    @Option(names = "--failovers", paramLabel = "N", description = "How many, up to 1,000: 3 unless set.")
    private int failovers = Series.MOST_FAILOVERS;

    @Option(
            names = "--guard-off",
            description = "Switch the failover guard off. The run then passes only if IDs repeat.")
    private boolean guardOff;

    @Option(
            names = "--pairs",
            paramLabel = "N",
            description = "How many pairs of servers fail over at a time, up to 16: 3 unless set.")
    private int pairs = 3;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "Chooses the delays and the services' fates, though not the timing: random unless set.")
    private long seed = ThreadLocalRandom.current().nextLong(1_000_000_000);

    @Spec
    private @Nullable CommandSpec spec;

    private final List<Duration> lostTimes = new CopyOnWriteArrayList<>();

    private enum Kind {
        MYSQL,
        MARIADB,
        POSTGRESQL;

        ReplicatedPair start() {
            return switch (this) {
                case MYSQL -> ReplicatedPair.mySql();
                case MARIADB -> ReplicatedPair.mariaDb();
                case POSTGRESQL -> ReplicatedPair.postgreSql();
            };
        }
    }

    @Override
    public Integer call() throws InterruptedException, ExecutionException {
        requireBetweenOneAnd(MOST_FAILOVERS, "--failovers", failovers);
        requireBetweenOneAnd(MOST_PAIRS, "--pairs", pairs);
        System.out.printf(
                "database=%s failovers=%d guard=%s seed=%d workerIds=%d leaseHorizon=%s%n",
                kind, failovers, guardOff ? "off" : "on", seed, ServiceJvm.WORKER_IDS, ServiceJvm.LEASE_HORIZON);
        long beganNanos = System.nanoTime();

        Verdict verdict = runAllSeries();

        LongSummaryStatistics lost =
                lostTimes.stream().mapToLong(Duration::toMillis).summaryStatistics();
        if (lost.getCount() > 0) {
            System.out.printf(
                    Locale.ROOT,
                    "%n%d failovers, which lost %.1f to %.1f s of commits each%n",
                    lost.getCount(),
                    lost.getMin() / 1e3,
                    lost.getMax() / 1e3);
        }
        verdict.print();
        boolean passed = verdict.passes(!guardOff);
        System.out.printf(
                "%s in %d s, with --seed %d.%s%n",
                passed ? "Passed" : "Failed",
                Duration.ofNanos(System.nanoTime() - beganNanos).toSeconds(),
                seed,
                guardOff ? " With the guard off, IDs have to repeat." : "");
        return passed ? 0 : 1;
    }

    private Verdict runAllSeries() throws InterruptedException, ExecutionException {
        List<Callable<Verdict>> series = new ArrayList<>();
        for (int left = failovers; left > 0; left -= Series.MOST_FAILOVERS) {
            int number = series.size() + 1;
            int length = Math.min(left, Series.MOST_FAILOVERS);
            series.add(() -> runSeries(number, length));
        }
        ExecutorService threads = Executors.newFixedThreadPool(pairs);
        try {
            List<Verdict> verdicts = new ArrayList<>();
            for (Future<Verdict> verdict : threads.invokeAll(series)) {
                verdicts.add(verdict.get());
            }
            return verdicts.stream().reduce(Verdict::plus).orElseThrow();
        } finally {
            threads.shutdownNow();
        }
    }

    private Verdict runSeries(int number, int length) throws IOException, InterruptedException {
        Findings findings = new Findings();
        try (ReplicatedPair pair = kind.start()) {
            lostTimes.addAll(Series.run(pair, length, !guardOff, new SplittableRandom(seed + number), findings));
        } catch (IllegalStateException e) {
            findings.breach("series " + number + " could not finish: " + e.getMessage());
        }
        Verdict verdict = findings.judge();
        Path story = findings.saveStory("failover-%s-%d-%d".formatted(kind, seed, number));
        System.out.printf("series %d, of %d failovers: %s%n", number, length, verdict.summary());
        if (!verdict.passes(!guardOff)) {
            System.out.println("  Its events and rows are in " + story);
        }
        return verdict;
    }

    private void requireBetweenOneAnd(int most, String option, int value) {
        if (value < 1 || value > most) {
            throw new ParameterException(
                    requireNonNull(spec).commandLine(), option + "=" + value + " must be from 1 to " + most);
        }
    }
}
