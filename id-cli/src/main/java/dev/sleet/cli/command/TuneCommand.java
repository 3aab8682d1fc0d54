package dev.sleet.cli.command;

import dev.sleet.admin.Figures;
import dev.sleet.admin.TuningReport;
import dev.sleet.admin.Workload;
import dev.sleet.cli.input.Quantities;
import dev.sleet.cli.output.JsonOption;
import dev.sleet.cli.output.Table;
import dev.sleet.cli.output.Terminal;
import java.time.Duration;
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
    @Parameters(paramLabel = "KEY", description = "The key or number to tune.")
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

    @Option(names = "--apply", description = "Store the proposed settings, and raise the key's failover headroom.")
    private boolean apply;

    @Mixin
    private final JsonOption json = new JsonOption();

    private final Terminal terminal;
    private final DatabaseOptions database;

    public TuneCommand(Terminal terminal, DatabaseOptions database) {
        this.terminal = terminal;
        this.database = database;
    }

    @Override
    public Integer call() {
        Workload load = new Workload(rate.perSecond(), survive, runsFor);
        TuningReport report = database.withAdmin(admin -> apply ? admin.tune(key, load) : admin.planTuning(key, load));
        json.print(terminal, report, () -> print(report));
        return report.problems().isEmpty() ? ExitCode.OK : ExitCode.PROBLEM_FOUND;
    }

    private void print(TuningReport report) {
        terminal.print("The key " + report.key() + ", at " + Figures.figure(rate.perSecond())
                + " IDs a second in each process, through an outage of " + Figures.duration(survive) + ".");
        terminal.print("A grant takes " + Figures.duration(report.latency().median()) + ", and "
                + Figures.duration(report.latency().slowest())
                + " at worst, in 9 writes to its row that left it as it was.\n");
        Table table = new Table().row("", "today", "proposed");
        compare(table, report, "min step", side -> Figures.count(side.minStep()));
        compare(table, report, "max step", side -> Figures.count(side.maxStep()));
        compare(table, report, "prefetch at", side -> Figures.share(side.prefetchAt()));
        table.row("");
        compare(table, report, "step settles at", side -> Figures.count(side.step()));
        compare(table, report, "stalls in the first 10 segments", side -> Figures.count(side.stalls()));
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
        TuningReport.FailoverGap gap = report.failoverGap();
        if (gap != null) {
            table.row("gap after a failover, at most", Figures.count(gap.today()), Figures.count(gap.proposed()));
        }
        table.print(terminal, "  ");
        terminal.print(
                "\nThese are one process's figures, simulated with the allocator's rule for steps. They assume the");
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

    private static void compare(
            Table table, TuningReport report, String what, Function<TuningReport.Outcome, String> show) {
        table.row(what, show.apply(report.today()), show.apply(report.proposed()));
    }

    private static String outage(@Nullable Duration survived) {
        if (survived == null) {
            return "the whole run";
        }
        return survived.isZero() ? "none" : Figures.duration(survived);
    }
}
