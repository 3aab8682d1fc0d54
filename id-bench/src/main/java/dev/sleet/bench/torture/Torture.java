package dev.sleet.bench.torture;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The command that runs the torture test. */
@Command(
        name = "id-bench/run torture",
        sortOptions = false,
        description = "Draws IDs in several JVMs on a private MySQL while clocks, processes, connections and the"
                + " database fail, and checks every ID. It needs Linux and libfaketime.",
        exitCodeListHeading = "Exit status:%n",
        exitCodeList = {"0:every promise held", "1:a promise broke, or the run could not finish", "2:bad arguments"})
public final class Torture implements Callable<Integer> {
    private static final int FEWEST_NODES = 4;
    private static final int MOST_NODES = 32;

    /** The audit holds 16 bytes a run in memory, several times over while it sorts. */
    private static final long MOST_IDS = 2_000_000_000;

    private static final int MOST_FAULTS = 1_000;

    /** The time of day, to match a fault with the nodes' logs. */
    private static final DateTimeFormatter CLOCK_TIME =
            DateTimeFormatter.ofPattern("HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneId.systemDefault());

    @Option(names = "--quick", description = "About a minute: each kind of fault once, and 5 million IDs or more.")
    private boolean quick;

    @Option(
            names = "--ids",
            paramLabel = "N",
            description = "The fewest IDs to draw, up to 2 billion: 200 million unless set.")
    private @Nullable Long ids;

    @Option(
            names = "--faults",
            paramLabel = "N",
            description = "The fewest faults to inject, up to 1,000: 100 unless set.")
    private @Nullable Integer faults;

    @Option(names = "--nodes", paramLabel = "N", description = "The number of JVMs, 4 to 32: 4 unless set.")
    private int nodes = FEWEST_NODES;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "Chooses the schedule of faults, though not the timing of threads: random unless set.")
    private long seed = ThreadLocalRandom.current().nextLong(1_000_000_000);

    @Option(names = "--keep", description = "Keep the journals and logs. A run that fails always does.")
    private boolean keep;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Spec
    private @Nullable CommandSpec spec;

    private Torture() {}

    /** Runs the command, and exits with its status. */
    public static void main(String[] args) {
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "warn");
        System.exit(command().execute(args));
    }

    static CommandLine command() {
        return new CommandLine(new Torture());
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Goal goal = goal();
        long began = System.nanoTime();
        Path directory = Files.createTempDirectory("sleet-torture-");
        System.out.printf(
                "seed=%d nodes=%d workerIds=%d leaseHorizon=%s renewEvery=%s maxClockSkew=%s%n",
                seed, nodes, nodes - 1, Node.LEASE_HORIZON, Node.RENEW_EVERY, Scope.MAX_CLOCK_SKEW);

        List<String> problems = new ArrayList<>();
        try {
            problems.addAll(run(goal, directory));
        } catch (IllegalStateException | ExecutionException e) {
            problems.add("the run could not finish: " + e.getMessage());
        }
        problems.forEach(problem -> System.out.println("FAILED: " + problem));
        System.out.printf(
                "%s in %d s, with --seed %d.%n",
                problems.isEmpty() ? "Passed" : "Failed", (System.nanoTime() - began) / 1_000_000_000, seed);
        if (keep || !problems.isEmpty()) {
            System.out.println("The journals and logs are in " + directory);
        } else {
            delete(directory);
        }
        return problems.isEmpty() ? 0 : 1;
    }

    private Goal goal() {
        Goal usual = quick ? Goal.QUICK : Goal.FULL;
        Goal goal = new Goal(ids == null ? usual.ids() : ids, faults == null ? usual.faults() : faults);
        require(nodes >= FEWEST_NODES && nodes <= MOST_NODES, "--nodes=" + nodes + " must be from 4 to 32");
        require(goal.ids() >= 0 && goal.ids() <= MOST_IDS, "--ids=" + goal.ids() + " must be from 0 to " + MOST_IDS);
        require(
                goal.faults() >= 0 && goal.faults() <= MOST_FAULTS,
                "--faults=" + goal.faults() + " must be from 0 to " + MOST_FAULTS);
        return goal;
    }

    private void require(boolean condition, String message) {
        if (!condition) {
            throw new ParameterException(requireNonNull(spec).commandLine(), message);
        }
    }

    /** Returns what went wrong. */
    private List<String> run(Goal goal, Path directory) throws IOException, InterruptedException, ExecutionException {
        TrueTime trueTime = TrueTime.ofThisProcess();
        List<String> problems = new ArrayList<>();
        History history;
        try (Cluster cluster = new Cluster();
                Injector injector = new Injector(cluster)) {
            cluster.start(nodes, directory, seed);
            injectUntil(goal, cluster, injector);
            long healed = System.nanoTime();
            try {
                cluster.await("every worker ID to be back in SNOWFLAKE", cluster::isBackToNormal);
                System.out.printf(
                        "%nBack in SNOWFLAKE %d ms after the last fault%n%n", (System.nanoTime() - healed) / 1_000_000);
            } catch (IllegalStateException e) {
                problems.add(String.valueOf(e.getMessage()));
            }
            for (Host host : cluster.hosts()) {
                host.shutDown();
            }
            history = injector.history();
        }
        Report report = new Report(history, trueTime);
        System.out.println(report.text());
        problems.addAll(report.breaches());
        problems.addAll(goal.shortfalls(history, report.ids()));
        return problems;
    }

    /** Faults go on for as long as IDs are wanted, so that none of the goal is met in calm. */
    private void injectUntil(Goal goal, Cluster cluster, Injector injector)
            throws InterruptedException, ExecutionException {
        Schedule schedule = new Schedule(seed, nodes);
        while (injector.startedCount() < goal.giveUpAfter()) {
            for (Fault fault : schedule.nextRound()) {
                Thread.sleep(fault.after().toMillis());
                List<Integer> hit = injector.start(fault);
                String now = CLOCK_TIME.format(Instant.now());
                System.out.printf(Locale.ROOT, "%s %,13d IDs  nodes %-12s %s%n", now, cluster.drawn(), hit, fault);
            }
            if (injector.startedCount() >= goal.faults() && cluster.drawn() >= goal.ids()) {
                injector.awaitHealing();
                if (goal.shortfalls(injector.history(), cluster.drawn()).isEmpty()) {
                    return;
                }
            }
        }
        injector.awaitHealing();
    }

    private static void delete(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
