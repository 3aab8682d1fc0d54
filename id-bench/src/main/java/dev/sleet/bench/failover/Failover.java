package dev.sleet.bench.failover;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The command that makes real servers lose commits. */
@Command(
        name = "failover",
        sortOptions = false,
        description = "Makes databases lose commits, while services start before, during and after the lost time. Each"
                + " kind of loss on each database is a series with servers of its own. Every ID is checked. It exits"
                + " with 1 on a repeat, or if a call fails on a generator that holds a lease.")
public final class Failover implements Callable<Integer> {
    private static final int MOST_FAILOVERS = 300;

    /** Keeps the series from starting their servers and services all at the same moment. */
    private static final Duration BETWEEN_STARTS = Duration.ofSeconds(3);

    @Option(
            names = "--database",
            paramLabel = "KIND",
            split = ",",
            description = "mysql, mariadb or postgresql: all unless set.")
    private List<Product> products = List.of(Product.values());

    @Option(
            names = "--loss",
            paramLabel = "KIND",
            split = ",",
            description = "replica, dump, copy or snapshot: all unless set.")
    private List<Loss> losses = List.of(Loss.values());

    @Option(
            names = "--failovers",
            paramLabel = "N",
            description = "How many losses in all, up to 300: one in each series unless set.")
    private @Nullable Integer failovers;

    @Option(
            names = "--guard-off",
            description = "Switch the failover guard off. The run then passes only if IDs repeat.")
    private boolean guardOff;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "Chooses the delays and the services' fates, though not the timing: random unless set.")
    private long seed = ThreadLocalRandom.current().nextLong(1_000_000_000);

    @Spec
    private @Nullable CommandSpec spec;

    private final List<Series.Outcome> outcomes = new CopyOnWriteArrayList<>();

    @Override
    public Integer call() throws InterruptedException, ExecutionException {
        // Alarms are expected, and the findings keep them.
        System.setProperty("org.slf4j.simpleLogger.log.dev.sleet", "off");
        List<Series.Plan> plans = plans();
        System.out.printf(
                "guard=%s seed=%d workerIds=%d leaseHorizon=%s%n",
                guardOff ? "off" : "on", seed, Service.WORKER_IDS, Service.LEASE_HORIZON);
        long beganNanos = System.nanoTime();

        List<Verdict> verdicts = runSideBySide(plans);

        System.out.printf("%n%d losses%n", outcomes.size());
        printRange("commits lost in each", Series.Outcome::lostTime);
        printRange("wait for a cold key, beyond the outage", Series.Outcome::coldKeyWait);
        verdicts.stream().reduce(Verdict::plus).orElseThrow().print();
        boolean passed = verdicts.stream().allMatch(verdict -> verdict.passes(!guardOff));
        System.out.printf(
                "%s in %d s, with --seed %d.%s%n",
                passed ? "Passed" : "Failed",
                Duration.ofNanos(System.nanoTime() - beganNanos).toSeconds(),
                seed,
                guardOff ? " With the guard off, IDs have to repeat in every series." : "");
        return passed ? 0 : 1;
    }

    /** Shares the losses out evenly among the series. */
    private List<Series.Plan> plans() {
        int seriesLeft = products.size() * losses.size();
        int lossesLeft = failovers == null ? seriesLeft : failovers;
        if (lossesLeft < 1 || lossesLeft > MOST_FAILOVERS) {
            throw new ParameterException(
                    requireNonNull(spec).commandLine(),
                    "--failovers=" + lossesLeft + " must be from 1 to " + MOST_FAILOVERS);
        }
        List<Series.Plan> plans = new ArrayList<>();
        for (Loss loss : losses) {
            for (Product product : products) {
                int share = (lossesLeft + seriesLeft - 1) / seriesLeft;
                if (share > 0) {
                    plans.add(new Series.Plan(product, loss, share, !guardOff));
                }
                lossesLeft -= share;
                seriesLeft--;
            }
        }
        return plans;
    }

    private List<Verdict> runSideBySide(List<Series.Plan> plans) throws InterruptedException, ExecutionException {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            SplittableRandom seeds = new SplittableRandom(seed);
            List<Future<Verdict>> started = new ArrayList<>();
            for (Series.Plan plan : plans) {
                SplittableRandom random = seeds.split();
                started.add(threads.submit(() -> runSeries(plan, random)));
                Thread.sleep(BETWEEN_STARTS.toMillis());
            }
            List<Verdict> verdicts = new ArrayList<>();
            for (Future<Verdict> verdict : started) {
                verdicts.add(verdict.get());
            }
            return verdicts;
        } finally {
            threads.shutdownNow();
        }
    }

    private Verdict runSeries(Series.Plan plan, SplittableRandom random) throws IOException, InterruptedException {
        String name = (plan.product() + "-" + plan.loss()).toLowerCase(Locale.ROOT);
        Findings findings = new Findings();
        try {
            Series.run(plan, random, findings, outcome -> {
                outcomes.add(outcome);
                System.out.printf(
                        "%s: lost %d ms, and a cold key waited %d ms%n",
                        name,
                        outcome.lostTime().toMillis(),
                        outcome.coldKeyWait().toMillis());
            });
        } catch (RuntimeException e) {
            findings.breach(name + " could not finish: " + e);
        }
        Verdict verdict = findings.judge();
        Path story = findings.saveStory("failover-" + name + "-" + seed);
        System.out.printf("%s in all: %s%n", name, verdict.summary());
        if (!verdict.passes(!guardOff)) {
            System.out.println("  FAILED. Its events and rows are in " + story);
        }
        return verdict;
    }

    private void printRange(String what, Function<Series.Outcome, Duration> figure) {
        double[] seconds = outcomes.stream()
                .mapToDouble(outcome -> figure.apply(outcome).toMillis() / 1e3)
                .sorted()
                .toArray();
        if (seconds.length > 0) {
            System.out.printf(
                    Locale.ROOT,
                    "  %s: %.1f to %.1f s, median %.1f s%n",
                    what,
                    seconds[0],
                    seconds[seconds.length - 1],
                    seconds[seconds.length / 2]);
        }
    }
}
