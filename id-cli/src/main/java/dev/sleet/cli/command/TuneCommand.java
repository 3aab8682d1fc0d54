package dev.sleet.cli.command;

import dev.sleet.admin.Figures;
import dev.sleet.cli.input.Quantities;
import dev.sleet.cli.output.JsonOption;
import dev.sleet.cli.output.Table;
import dev.sleet.cli.output.Terminal;
import dev.sleet.core.internal.Require;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.keys.Tuning;
import dev.sleet.segment.internal.runtime.Backend;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.Overrides;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "tune",
        description = {
            "Recommend a key's step and prefetch threshold, for a rate and an outage to ride out.",
            "To time the database, it locks and writes the key's row ten times, and puts it back before each commit."
                    + " That uses no ID, and no other session sees a change."
        },
        footer = {"%nExample:", "  sleet tune order --rate 5000 --survive 10m --apply"})
@SuppressWarnings("NullAway.Init") // picocli sets the required arguments.
public final class TuneCommand implements Callable<Integer> {
    private static final Duration LONGEST = Duration.ofDays(1);

    @Parameters(paramLabel = "KEY", description = "The key to tune.")
    private String key;

    @Option(
            names = "--rate",
            paramLabel = "RATE",
            required = true,
            description = "The peak IDs a second of one process, as in 5000 or 300/min.")
    private Quantities.Rate rate;

    @Option(
            names = "--survive",
            paramLabel = "TIME",
            required = true,
            description = "The database outage to ride out, up to a day, as in 10m.")
    private Duration survive;

    @Option(names = "--runs-for", paramLabel = "TIME", description = "For a job: how long it runs, up to a day.")
    private @Nullable Duration runsFor;

    @Option(names = "--apply", description = "Store the proposed settings in the key's row.")
    private boolean apply;

    @Mixin
    private final JsonOption json = new JsonOption();

    private final Terminal terminal;
    private final DatabaseOptions database;

    record Report(
            String key,
            Workload workload,
            Latency latency,
            Simulation.Outcome today,
            Simulation.Outcome proposed,
            List<String> reasons,
            List<String> problems,
            boolean applied) {}

    public TuneCommand(Terminal terminal, DatabaseOptions database) {
        this.terminal = terminal;
        this.database = database;
    }

    @Override
    public Integer call() {
        String name = Names.normalize("key", key);
        Require.that(survive.compareTo(LONGEST) <= 0, "--survive must be a day at most.");
        Require.that(runsFor == null || runsFor.compareTo(LONGEST) <= 0, "--runs-for must be a day at most.");
        Workload load = new Workload(rate.perSecond(), survive, runsFor);
        try (Backend backend = Backend.of(database.open())) {
            CounterRow row = Keys.withLocked(backend, name, (counters, locked) -> locked);
            Latency latency = Latency.measure(backend, name);
            Advice advice = Advice.of(load, latency);
            Simulation.Outcome today = simulate(row.overrides(), load, latency);
            Simulation.Outcome proposed = simulate(advice.onTopOf(row.overrides()), load, latency);
            List<String> problems = problemsOf(proposed, Keys.Key.of(row));
            boolean applied = apply && problems.isEmpty();
            if (applied) {
                Keys.withLocked(backend, name, (counters, locked) -> {
                    counters.override(locked, advice.onTopOf(locked.overrides()));
                    return locked;
                });
            }
            Report report = new Report(name, load, latency, today, proposed, advice.reasons(), problems, applied);
            json.print(terminal, report, () -> print(report));
            return problems.isEmpty() ? ExitCode.OK : ExitCode.PROBLEM_FOUND;
        }
    }

    private static Simulation.Outcome simulate(Overrides row, Workload load, Latency latency) {
        return Simulation.run(Tuning.DEFAULT.with(row), load, latency.slowest());
    }

    private List<String> problemsOf(Simulation.Outcome proposed, Keys.Key row) {
        List<String> problems = new ArrayList<>();
        if (!proposed.survives(survive)) {
            problems.add("In simulation, the proposed settings fall short of the outage.");
        }
        if (row.headroom() / 2 < proposed.step()) {
            problems.add("The key has " + Figures.count(row.headroom())
                    + " IDs left, and one process could take them all." + " Raise its --max-value, or ask for less.");
        }
        return problems;
    }

    private void print(Report report) {
        terminal.print("The key " + report.key() + ", at " + Figures.figure(rate.perSecond())
                + " IDs a second in each process, through an outage of " + Figures.duration(survive) + ".");
        terminal.print("A grant takes " + Figures.duration(report.latency().median()) + ", and "
                + Figures.duration(report.latency().slowest()) + " at worst, in " + Latency.SAMPLES
                + " writes to its row that left it as it was.\n");
        Table table = new Table().row("", "today", "proposed");
        compare(table, report, "min step", side -> Figures.count(side.minStep()));
        compare(table, report, "max step", side -> Figures.count(side.maxStep()));
        compare(table, report, "prefetch at", side -> Figures.share(side.prefetchAt()));
        table.row("");
        compare(table, report, "step settles at", side -> Figures.count(side.step()));
        compare(
                table,
                report,
                "stalls in the first " + Simulation.SEGMENTS + " segments",
                side -> Figures.count(side.stalls()));
        compare(table, report, "grants a minute", side -> Figures.figure(side.grantsPerMinute()));
        compare(table, report, "outage survived, worst case", side -> outage(side.outageSurvived()));
        if (runsFor == null) {
            compare(table, report, "outage survived, once warm", side -> outage(side.outageSurvivedWarm()));
        }
        compare(
                table,
                report,
                runsFor == null ? "IDs lost per restart, at most" : "IDs lost per run",
                side -> Figures.count(side.idsLostPerRestart()));
        table.print(terminal, "  ");
        terminal.print("\nThese are one process's figures, from the real allocator in simulated time. They assume the");
        terminal.print("allocator's defaults for whatever the key's row does not set.\n\nWhy");
        report.reasons().forEach(reason -> terminal.print("  " + reason));
        terminal.print("");
        report.problems().forEach(terminal::print);
        if (report.applied()) {
            terminal.print("Applied. Running processes take it up within 30 s, and top up at once.");
        } else {
            terminal.print(
                    "Nothing was changed." + (report.problems().isEmpty() ? " To store this, add --apply." : ""));
        }
    }

    private static void compare(Table table, Report report, String what, Function<Simulation.Outcome, String> show) {
        table.row(what, show.apply(report.today()), show.apply(report.proposed()));
    }

    private static String outage(@Nullable Duration survived) {
        if (survived == null) {
            return "the whole run";
        }
        return survived.isZero() ? "none" : Figures.duration(survived);
    }
}
