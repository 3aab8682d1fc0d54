package dev.sleet.cli.command;

import dev.sleet.admin.Figures;
import dev.sleet.cli.output.JsonOption;
import dev.sleet.cli.output.Table;
import dev.sleet.cli.output.Terminal;
import dev.sleet.core.IdException;
import dev.sleet.core.internal.Require;
import dev.sleet.segment.internal.runtime.Backend;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "advance",
        description = {
            "Raise counters past what a restore or a lossy failover has forgotten.",
            "Run it after the old database has stopped, and before any process can reach the new one. It raises every"
                    + " key, lane and row of leaf_alloc, and keeps worker IDs from being claimed for one lease horizon."
                    + " It is a dry run without --yes. A raise cannot be undone."
        },
        footer = {"%nExample:", "  sleet advance --lost 2h --rate 5000 --processes 40 --yes"})
public final class AdvanceCommand implements Callable<Integer> {
    @Mixin
    private final Margin margin = new Margin();

    @Option(names = "--key", paramLabel = "KEY", description = "Raise only this key, and no lane. It can be repeated.")
    private List<String> only = new ArrayList<>();

    @Option(names = "--lease-horizon", paramLabel = "TIME", description = "The generators' largest. Default: 10m.")
    private Duration leaseHorizon = Duration.ofMinutes(10);

    @Option(names = "--max-clock-skew", paramLabel = "TIME", description = "The generators' largest. Default: 10s.")
    private Duration maxClockSkew = Duration.ofSeconds(10);

    @Option(names = "--yes", description = "Make the changes.")
    private boolean confirmed;

    @Mixin
    private final JsonOption json = new JsonOption();

    private final Terminal terminal;
    private final DatabaseOptions database;

    /** What {@code --json} prints. */
    record Output(
            boolean applied,
            boolean assumed,
            List<Fence.Change> namespaces,
            List<Advance.KeyChange> keys,
            List<String> skippedTables,
            List<String> problems) {}

    public AdvanceCommand(Terminal terminal, DatabaseOptions database) {
        this.terminal = terminal;
        this.database = database;
    }

    @Override
    public Integer call() {
        margin.check();
        Fence fence = new Fence(
                Require.between("--lease-horizon", leaseHorizon, Duration.ofMillis(100), Duration.ofDays(1)),
                Require.between("--max-clock-skew", maxClockSkew, Duration.ofMillis(100), Duration.ofDays(1)));
        try (Backend backend = Backend.of(database.open())) {
            Advance advance = new Advance(backend, margin, fence, only);
            advance.warnings().forEach(warning -> terminal.note("WARNING: " + Terminal.escape(warning)));
            boolean assumed = advance.hasKeys() && margin.isAssumed();
            Require.that(
                    !(confirmed && assumed),
                    "The database cannot tell how much it lost. Pass --lost, --rate and --processes, or --margin."
                            + " Nothing was changed.");
            // Always planned first, so that what can be refused is refused before the first write.
            Advance.Report plan = advance.run(false);
            Advance.Report report = confirmed ? apply(advance) : plan;
            Output output = new Output(
                    confirmed, assumed, report.namespaces(), report.keys(), report.skipped(), problemsOf(report));
            json.print(terminal, output, () -> print(output, fence));
            return output.problems().isEmpty() ? ExitCode.OK : ExitCode.PROBLEM_FOUND;
        }
    }

    private Advance.Report apply(Advance advance) {
        try {
            return advance.run(true);
        } catch (IdException e) {
            terminal.note("Some rows may have been raised, and others not. Running this again is safe.");
            throw e;
        }
    }

    private static List<String> problemsOf(Advance.Report report) {
        List<String> problems = new ArrayList<>();
        report.namespaces().stream()
                .filter(Fence.Change::laneWasAhead)
                .forEach(change -> problems.add("The lane of " + change.namespace()
                        + " was already ahead, so lost segments may lie beyond the margin. See the runbook."));
        report.keys().stream()
                .filter(Advance.KeyChange::exhausted)
                .forEach(change -> problems.add("This takes " + change.key()
                        + " past its maximum. It then issues nothing until that is raised."));
        return problems;
    }

    private void print(Output output, Fence fence) {
        if (!output.namespaces().isEmpty()) {
            printNamespaces(output.namespaces(), fence);
        }
        if (!output.keys().isEmpty()) {
            Table table = new Table().row("key", "table", "from", "to", "margin");
            for (Advance.KeyChange key : output.keys()) {
                table.row(key.key(), key.table(), Figures.count(key.from()), Figures.count(key.to()), key.margin());
            }
            table.print(terminal, "  ");
            terminal.print("");
            margin.reasons().forEach(terminal::print);
        }
        output.skippedTables()
                .forEach(table ->
                        terminal.print("Left out: " + table + ", which is missing or not open to this account."));
        if (only.isEmpty()) {
            terminal.print("A key or namespace that was created in the lost time has no row, and is not covered.");
        }
        output.problems().forEach(problem -> terminal.print("WARNING: " + Terminal.escape(problem)));
        if (output.applied()) {
            terminal.print("\nDone.");
        } else {
            terminal.print("\nThis was a dry run. To make these changes, "
                    + (output.assumed() ? "replace what is assumed, and " : "") + "add --yes.");
        }
    }

    private void printNamespaces(List<Fence.Change> changes, Fence fence) {
        Table table = new Table().row("namespace", "lane moves to", "no claims until", "lapsed leases ended");
        for (Fence.Change change : changes) {
            table.row(
                    change.namespace(),
                    Figures.instant(change.laneTime()),
                    Figures.instant(change.heldUntil()),
                    String.valueOf(change.leasesEnded()));
        }
        table.print(terminal, "  ");
        terminal.print("\nA forgotten lease can run " + Figures.duration(fence.hold())
                + " more: the horizon and the allowed skew. Until then, a");
        terminal.print("process with no lease uses the lane. The lane moves on " + Figures.duration(fence.laneMargin())
                + ", twice the skew, which shows in its IDs' time.\n");
    }
}
