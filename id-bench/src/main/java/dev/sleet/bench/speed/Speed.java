package dev.sleet.bench.speed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.sleet.bench.ChildJvm;
import dev.sleet.bench.Login;
import dev.sleet.bench.Report;
import dev.sleet.bench.speed.Work.Cell;
import dev.sleet.testkit.MySqlProcess;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the forks in rounds over all benchmarks, so that a drift of the machine falls on every subject alike. */
@Command(
        name = "speed",
        description = "Measures calls in a tight loop with JMH, beside other generators.",
        showDefaultValues = true,
        sortOptions = false)
public final class Speed implements Callable<Integer> {
    @Parameters(
            paramLabel = "PATTERN",
            description = "Run only the names that hold one of these regular expressions, such as next-1 or /sleet.")
    List<Pattern> patterns = new ArrayList<>();

    @Option(names = "--list", description = "Print the names, and run nothing.")
    boolean list;

    @Option(
            names = {"-f", "--forks"},
            description = "JVMs for each benchmark.")
    int forks = 3;

    @Option(
            names = {"-w", "--warmups"},
            description = "Iterations of warm-up in each JVM.")
    int warmups = 4;

    @Option(
            names = {"-i", "--iterations"},
            description = "Measured iterations in each JVM.")
    int iterations = 6;

    @Option(
            names = {"-t", "--millis"},
            description = "The length of an iteration.")
    int millis = 400;

    @Option(names = "--profiler", paramLabel = "NAME[:OPTIONS]", description = "A further JMH profiler, such as stack.")
    List<String> profilers = new ArrayList<>();

    @Option(names = "--jvm", paramLabel = "OPTION", description = "A further option for the measured JVMs.")
    List<String> jvmOptions = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        List<Cell> cells = select(patterns);
        if (cells.isEmpty() || forks < 1 || warmups < 0 || iterations < 1 || millis < 1) {
            System.err.println(
                    cells.isEmpty()
                            ? "No benchmark matches " + patterns + ". To see the names: speed --list"
                            : "--forks, --iterations and --millis must be 1 or more, and --warmups 0 or more.");
            return 2;
        }
        if (list) {
            cells.forEach(cell -> System.out.println(cell.name()));
            return 0;
        }
        Scores scores = new Scores();
        List<Cell> failed = measure(cells, scores);
        Report report = new Report();
        scores.writeTo(report);
        failed.forEach(cell -> report.paragraph("**" + cell.name() + " failed.**"));
        report.paragraph("Forks: %s, each with %s iterations of warm-up and %s measured, of %s ms."
                .formatted(forks, warmups, iterations, millis));
        report.publish("speed");
        return failed.isEmpty() ? 0 : 1;
    }

    private static List<Cell> select(List<Pattern> patterns) {
        return Stream.of(Work.values())
                .flatMap(work -> work.cells().stream())
                .filter(cell -> patterns.isEmpty()
                        || patterns.stream()
                                .anyMatch(
                                        pattern -> pattern.matcher(cell.name()).find()))
                .toList();
    }

    /** Returns the benchmarks that failed. */
    private List<Cell> measure(List<Cell> cells, Scores scores) throws IOException {
        List<Cell> failed = new ArrayList<>();
        Path logFile = Report.resultFile("jmh.log");
        Files.deleteIfExists(logFile);
        try (MySqlProcess mySql = MySqlProcess.start()) {
            String login = Login.migrated(mySql.createDatabase()).toJvmOption();
            for (int fork = 1; fork <= forks; fork++) {
                for (Cell cell : cells.stream().filter(c -> !failed.contains(c)).toList()) {
                    System.err.printf("fork %s of %s  %-22s", fork, forks, cell.name());
                    // JMH closes its output at the end of each run.
                    try (PrintStream log =
                            new PrintStream(Files.newOutputStream(logFile, CREATE, APPEND), true, UTF_8)) {
                        var format = OutputFormatFactory.createFormatInstance(log, VerboseMode.NORMAL);
                        record(cell, new Runner(options(cell, login), format).runSingle(), scores);
                        System.err.println(scores.nanos(cell) + " ns");
                    } catch (RunnerException e) {
                        System.err.println("failed: " + e.getMessage() + ". See " + logFile);
                        scores.discard(cell);
                        failed.add(cell);
                    }
                }
            }
        }
        return failed;
    }

    private Options options(Cell cell, String login) {
        Work work = cell.work();
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(Pattern.quote(work.benchmark) + "$")
                .param("subject", cell.subject().name())
                .threads(work.threads)
                .forks(1)
                .warmupIterations(warmups)
                .warmupTime(TimeValue.milliseconds(millis))
                .measurementIterations(iterations)
                .measurementTime(TimeValue.milliseconds(millis))
                .timeUnit(TimeUnit.NANOSECONDS)
                .shouldFailOnError(true)
                .addProfiler(GCProfiler.class)
                .jvmArgs(Stream.of(ChildJvm.OPTIONS, List.of(login), jvmOptions)
                        .flatMap(List::stream)
                        .toArray(String[]::new));
        for (String profiler : profilers) {
            String[] parts = profiler.split(":", 2);
            options.addProfiler(parts[0], parts.length > 1 ? parts[1] : "");
        }
        return options.build();
    }

    /** Time is derived from the rate of all threads, as a mean of each thread's time would overweight a starved one. */
    private static void record(Cell cell, RunResult result, Scores scores) {
        for (IterationResult iteration : result.getAggregatedResult().getIterationResults()) {
            double score = iteration.getPrimaryResult().getScore();
            Result<?> bytes = iteration.getSecondaryResults().get("gc.alloc.rate.norm");
            scores.add(cell, cell.work().threads / score, bytes == null ? Double.NaN : bytes.getScore());
        }
    }
}
