package dev.sleet.bench.numbers;

import dev.sleet.bench.ChildJvm;
import dev.sleet.bench.Estimate;
import dev.sleet.bench.Login;
import dev.sleet.bench.Report;
import dev.sleet.bench.Subject;
import dev.sleet.testkit.MySqlProcess;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs the forks in rounds over the subjects, so that a drift of the machine falls on each alike. */
@Command(name = "numbers", description = "Measures a daily number beside CosId's.", showDefaultValues = true)
public final class NumberSpeed implements Callable<Integer> {
    private static final int WARM_UPS = 5;
    private static final int ITERATIONS = 5;
    private static final TimeValue ITERATION = TimeValue.milliseconds(400);

    /** Refills allocate too, though far less than a byte a call. */
    private static final double SAME_BYTES = 1;

    @Option(
            names = {"-f", "--forks"},
            description = "JVMs for each subject.")
    int forks = 3;

    /** One subject's measured iterations. */
    private record Samples(Subject subject, List<Double> nanos, List<Double> bytes) {
        Samples(Subject subject) {
            this(subject, new ArrayList<>(), new ArrayList<>());
        }

        double meanBytes() {
            return Estimate.of(bytes).mean();
        }
    }

    @Override
    public Integer call() throws IOException, RunnerException {
        if (forks < 1) {
            System.err.println("--forks must be 1 or more.");
            return 2;
        }
        Samples floor = new Samples(Subject.FLOOR);
        Samples sleet = new Samples(Subject.SLEET);
        Samples cosId = new Samples(Subject.COSID);
        try (MySqlProcess mySql = MySqlProcess.start()) {
            String login = Login.migrated(mySql.createDatabase()).toJvmOption();
            for (int fork = 1; fork <= forks; fork++) {
                System.err.println("fork " + fork + " of " + forks);
                for (Samples samples : List.of(floor, sleet, cosId)) {
                    measure(samples, login);
                }
            }
        }
        report(floor, sleet, cosId).publish("numbers");
        return 0;
    }

    private static void measure(Samples samples, String login) throws RunnerException {
        Options options = new OptionsBuilder()
                .include(NumberBenchmark.class.getName())
                .param("subject", samples.subject().name())
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(1)
                .warmupIterations(WARM_UPS)
                .warmupTime(ITERATION)
                .measurementIterations(ITERATIONS)
                .measurementTime(ITERATION)
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .jvmArgs(Stream.concat(ChildJvm.OPTIONS.stream(), Stream.of(login))
                        .toArray(String[]::new))
                .build();
        for (IterationResult iteration :
                new Runner(options).runSingle().getAggregatedResult().getIterationResults()) {
            samples.nanos().add(iteration.getPrimaryResult().getScore());
            samples.bytes()
                    .add(Objects.requireNonNull(iteration.getSecondaryResults().get("gc.alloc.rate.norm"))
                            .getScore());
        }
    }

    private static Report report(Samples floor, Samples sleet, Samples cosId) {
        Report report = new Report();
        report.paragraph("A daily number of 24 characters on one thread, with refills from MySQL and the 99.9%"
                + " confidence interval. CosId runs its grouped date generator with its converters. The floor is an"
                + " atomic add and a string of that length.");
        report.table(List.of("generator", "ns a call", "bytes a call"));
        for (Samples samples : List.of(floor, sleet, cosId)) {
            report.row(List.of(
                    samples.subject().label(),
                    Estimate.of(samples.nanos()).toString(),
                    Report.number(samples.meanBytes())));
        }
        Estimate ratio = Estimate.of(sleet.nanos()).over(Estimate.of(cosId.nanos()));
        report.table(List.of("Sleet's goal", "measured", "verdict"));
        report.row(List.of("ahead of CosId", ratio + " x its time", ratio.verdict(ratio.mean() < 1, 1)));
        report.row(List.of(
                "no allocation but the string",
                Report.number(sleet.meanBytes()) + " bytes against " + Report.number(floor.meanBytes()),
                Report.verdict(sleet.meanBytes() < floor.meanBytes() + SAME_BYTES)));
        return report;
    }
}
