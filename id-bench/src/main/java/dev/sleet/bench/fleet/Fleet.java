package dev.sleet.bench.fleet;

import dev.sleet.core.IdLayout;
import dev.sleet.segment.IdDatabase;
import dev.sleet.testkit.MySqlProcess;
import dev.sleet.testkit.SteppedClock;
import dev.sleet.testkit.TestDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command that runs the fleet test. */
@Command(
        name = "id-bench/run fleet",
        description = "Leases all 992 worker IDs on a private MySQL, runs ten more generators on segments, and sets all"
                + " their clocks back at once. No call may fail, and the steady load must stay under 300 grants a"
                + " second.",
        exitCodeListHeading = "Exit status:%n",
        exitCodeList = {"0:every check passed", "1:a check failed", "2:bad arguments"})
public final class Fleet implements Callable<Integer> {
    private static final int WORKERS = IdLayout.DEFAULT.maxWorkerId() + 1;
    private static final int WITHOUT_LEASE = 10;

    /** Each has its own pool and threads. One for every generator would measure the machine's scheduler. */
    private static final int DATABASES = 32;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private final SteppedClock clock = new SteppedClock();
    private final List<Squad> squads = new ArrayList<>();

    private Fleet() {}

    /** Runs the command, and exits with its status. */
    public static void main(String[] args) {
        // The rollbacks would log several thousand alarms.
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "off");
        System.exit(new CommandLine(new Fleet()).execute(args));
    }

    @Override
    public Integer call() throws InterruptedException, SQLException {
        long began = System.nanoTime();
        List<String> problems;
        try (MySqlProcess mySql = MySqlProcess.start()) {
            TestDatabase database = mySql.createDatabase();
            try {
                muster(database);
                problems = drill(database);
            } finally {
                onEachSquad(Squad::close).join();
            }
        }
        problems.forEach(problem -> System.out.println("FAILED: " + problem));
        System.out.printf(
                "%s in %d s.%n", problems.isEmpty() ? "Passed" : "Failed", (System.nanoTime() - began) / 1_000_000_000);
        return problems.isEmpty() ? 0 : 1;
    }

    /** The last ten have the same settings as the rest, and come when every worker ID is taken. */
    private void muster(TestDatabase database) {
        try (IdDatabase ids = IdDatabase.connect(database.url(), database.user(), database.password())) {
            ids.migrate();
        }
        long began = System.nanoTime();
        for (int i = 0; i < DATABASES; i++) {
            squads.add(new Squad(database, clock));
        }
        onEachSquad(squad -> squad.add(WORKERS / DATABASES)).join();
        squads.subList(0, WITHOUT_LEASE).forEach(squad -> squad.add(1));
        System.out.printf(
                Locale.ROOT,
                "%d generators on %d IdDatabase instances started in %.1f s%n",
                members().size(),
                DATABASES,
                (System.nanoTime() - began) / 1e9);
    }

    private List<String> drill(TestDatabase database) throws InterruptedException, SQLException {
        List<String> problems = new ArrayList<>();
        long leases = database.queryLong("SELECT COUNT(DISTINCT token) FROM id_worker");
        long holders = members().stream().filter(Member::isLeased).count();
        if (leases != WORKERS || holders != WORKERS) {
            problems.add(holders + " generators hold " + leases + " leases, and both must be " + WORKERS);
        }
        CompletableFuture<?> drawing = onEachSquad(Squad::draw);
        try {
            problems.addAll(new Drill(database, clock, members()).run());
        } finally {
            squads.forEach(Squad::stopDrawing);
            drawing.join();
        }
        Tally tally = Tally.of(members());
        System.out.printf(
                Locale.ROOT,
                "%,d IDs: %d duplicates, %d out of order, %d failed calls; the longest call took %d ms%n",
                tally.ids(),
                tally.duplicates(),
                tally.outOfOrder(),
                tally.failedCalls(),
                tally.longestCallNanos() / 1_000_000);
        problems.addAll(tally.breaches());
        return problems;
    }

    private List<Member> members() {
        return squads.stream().flatMap(squad -> squad.members().stream()).toList();
    }

    private CompletableFuture<?> onEachSquad(Consumer<Squad> work) {
        return CompletableFuture.allOf(squads.stream()
                .map(squad -> CompletableFuture.runAsync(() -> work.accept(squad), task -> new Thread(task).start()))
                .toArray(CompletableFuture<?>[]::new));
    }
}
