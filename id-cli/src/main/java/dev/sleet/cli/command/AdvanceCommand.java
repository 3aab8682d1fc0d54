package dev.sleet.cli.command;

import dev.sleet.admin.AdvanceReport;
import dev.sleet.admin.AdvanceRequest;
import dev.sleet.admin.Figures;
import dev.sleet.admin.IdAdmin;
import dev.sleet.cli.input.InputText;
import dev.sleet.cli.input.Quantities;
import dev.sleet.cli.output.JsonOption;
import dev.sleet.cli.output.Table;
import dev.sleet.cli.output.Terminal;
import dev.sleet.core.IdException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "advance",
        description = {
            "Fence the database for commits that it has lost, as after a restore.",
            "The failover guard does this by itself when it notices a loss. Use this when it cannot, or when you know"
                    + " better how much was lost. It raises every key, lane and row of leaf_alloc, puts worker IDs on"
                    + " hold, makes running processes drop their buffers, and pauses grants for about 5 s."
                    + " It is a dry run without --yes. A raise cannot be undone."
        },
        footer = {"%nExample:", "  sleet advance --lost 2h --yes"})
public final class AdvanceCommand implements Callable<Integer> {
    @Option(
            names = "--lost",
            paramLabel = "TIME",
            description = "The time from the backup, or the replica's last write, until the old database stopped.")
    private @Nullable Duration lost;

    @Option(
            names = "--rate",
            paramLabel = "RATE",
            description = "In place of each key's own record: the peak IDs a second of a key, over all processes.")
    private Quantities.@Nullable Rate rate;

    @Option(
            names = "--processes",
            paramLabel = "N",
            description = "With --rate: how many processes used a key in that time. Each restart counts as one more.")
    private @Nullable Long processes;

    @Option(
            names = "--step",
            paramLabel = "N",
            description =
                    "With --rate: the largest segment, if the application sets its own, or a key was tuned after the backup.")
    private @Nullable Long step;

    @Option(
            names = "--margin",
            paramLabel = "N",
            description = "Raise each key by exactly this, in place of those four.")
    private @Nullable Long margin;

    @Option(
            names = "--key",
            paramLabel = "KEY",
            description = "Raise only this key, with no fence. It can be repeated.")
    private List<String> only = new ArrayList<>();

    @Option(
            names = "--lease-horizon",
            paramLabel = "TIME",
            description = "The generators' largest, if the database has not recorded it. Default: 10m.")
    private Duration leaseHorizon = AdvanceRequest.EMPTY.leaseHorizon();

    @Option(
            names = "--max-clock-skew",
            paramLabel = "TIME",
            description = "The generators' largest, if the database has not recorded it. Default: 10s.")
    private Duration maxClockSkew = AdvanceRequest.EMPTY.maxClockSkew();

    @Option(names = "--yes", description = "Make the changes.")
    private boolean confirmed;

    @Mixin
    private final JsonOption json = new JsonOption();

    private final Terminal terminal;
    private final DatabaseOptions database;

    public AdvanceCommand(Terminal terminal, DatabaseOptions database) {
        this.terminal = terminal;
        this.database = database;
    }

    @Override
    public Integer call() {
        AdvanceRequest request = new AdvanceRequest(
                lost,
                rate == null ? null : Double.valueOf(rate.perSecond()),
                processes,
                step,
                margin,
                only,
                leaseHorizon,
                maxClockSkew);
        AdvanceReport report = database.withAdmin(admin -> {
            AdvanceReport plan = admin.planAdvance(request);
            plan.warnings().forEach(warning -> terminal.note("WARNING: " + warning));
            return confirmed ? apply(admin, request, plan) : plan;
        });
        json.print(terminal, report, () -> print(report));
        return report.problems().isEmpty() ? ExitCode.OK : ExitCode.PROBLEM_FOUND;
    }

    private AdvanceReport apply(IdAdmin admin, AdvanceRequest request, AdvanceReport plan) {
        String askForLost = lost == null ? "The database cannot tell how much it lost. Pass --lost. " : "";
        InputText.require(
                !plan.assumed(),
                askForLost + "For leaf_alloc and other keys with no record of their use, pass --rate and --processes"
                        + " too, or --margin alone. A dry run shows each key's margin. Nothing was changed.");
        try {
            return admin.advance(request);
        } catch (IdException e) {
            if (!e.reason().equals(Optional.of(IdException.Reason.PRIVILEGE_MISSING))) {
                terminal.note("Some rows may have been raised, and others not. Running this again is safe.");
            }
            throw e;
        }
    }

    private void print(AdvanceReport report) {
        if (!report.namespaces().isEmpty()) {
            printNamespaces(report.namespaces());
        }
        if (!report.keys().isEmpty()) {
            Table table = new Table().row("key", "table", "from", "to", "margin");
            for (AdvanceReport.KeyChange key : report.keys()) {
                table.row(key.key(), key.table(), Figures.count(key.from()), Figures.count(key.to()), key.margin());
            }
            table.print(terminal, "  ");
            terminal.print("");
        }
        report.skippedTables()
                .forEach(table ->
                        terminal.print("Left out: " + table + ", which is missing or not open to this account."));
        report.reasons().forEach(terminal::print);
        report.problems().forEach(problem -> terminal.print("WARNING: " + Terminal.escape(problem)));
        if (report.applied()) {
            terminal.print("\nDone.");
        } else {
            terminal.print("\nThis was a dry run. To make these changes, "
                    + (report.assumed() ? "replace what is assumed, and " : "") + "add --yes.");
        }
    }

    private void printNamespaces(List<AdvanceReport.NamespaceChange> changes) {
        Table table = new Table().row("namespace", "lane moves to", "no claims until", "lapsed leases ended");
        for (AdvanceReport.NamespaceChange change : changes) {
            table.row(
                    change.namespace(),
                    Figures.instant(change.laneTime()),
                    Figures.instant(change.heldUntil()),
                    String.valueOf(change.leasesEnded()));
        }
        table.print(terminal, "  ");
        terminal.print(
                "\nUntil a forgotten lease must have run out, a process with no lease uses the lane. The lane's move");
        terminal.print("shows in the time of its IDs.\n");
    }
}
