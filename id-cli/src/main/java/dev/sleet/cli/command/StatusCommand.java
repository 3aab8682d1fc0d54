package dev.sleet.cli.command;

import dev.sleet.admin.DatabaseSettings;
import dev.sleet.admin.Figures;
import dev.sleet.admin.Finding;
import dev.sleet.admin.Guard;
import dev.sleet.admin.Key;
import dev.sleet.admin.Namespace;
import dev.sleet.admin.Overview;
import dev.sleet.cli.output.JsonOption;
import dev.sleet.cli.output.KeyTable;
import dev.sleet.cli.output.Table;
import dev.sleet.cli.output.Terminal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description = "Show the failover guard, the region, live workers, lanes, keys and warnings. It only reads.",
        footer = {"%nExample:", "  sleet status --url jdbc:mysql://localhost:3306/shop --user app"})
public final class StatusCommand implements Callable<Integer> {
    @Option(names = "--check", description = "Exit with 1 if there is a warning.")
    private boolean check;

    @Mixin
    private final JsonOption json = new JsonOption();

    private final Terminal terminal;
    private final DatabaseOptions database;

    /** What {@code --json} prints. */
    record Status(
            Instant databaseTime,
            List<Namespace> namespaces,
            List<Key> keys,
            Guard guard,
            DatabaseSettings settings,
            List<String> durabilityRisks,
            List<Finding> findings,
            List<String> warnings) {

        static Status of(Overview overview, List<Key> keys) {
            return new Status(
                    overview.databaseTime(),
                    overview.namespaces(),
                    keys,
                    overview.guard(),
                    overview.settings(),
                    overview.durabilityRisks(),
                    overview.findings(),
                    overview.warnings());
        }
    }

    public StatusCommand(Terminal terminal, DatabaseOptions database) {
        this.terminal = terminal;
        this.database = database;
    }

    @Override
    public Integer call() {
        Status status = database.withAdmin(admin -> Status.of(admin.overview(), admin.allKeys()));
        json.print(terminal, status, () -> print(status));
        return check && !status.warnings().isEmpty() ? ExitCode.PROBLEM_FOUND : ExitCode.OK;
    }

    private void print(Status status) {
        terminal.print("The database's time is " + Figures.instant(status.databaseTime()) + ".");
        print(status.guard(), status.settings());
        if (status.namespaces().isEmpty()) {
            terminal.print("\nNo namespace has been used.");
        }
        status.namespaces().forEach(namespace -> print(namespace, status.databaseTime()));
        terminal.print(status.keys().isEmpty() ? "\nNo key has been created." : "\nKeys");
        if (!status.keys().isEmpty()) {
            KeyTable.print(terminal, "  ", status.keys());
        }
        terminal.print(status.warnings().isEmpty() ? "\nNo warnings." : "\nWarnings");
        status.findings().forEach(this::print);
    }

    private void print(Finding finding) {
        terminal.print("  " + (finding.level() == Finding.Level.CRITICAL ? "CRITICAL: " : "")
                + Terminal.escape(finding.toString())
                + (finding.code() == null ? "" : " See " + finding.code() + " in the runbook."));
    }

    private void print(Guard guard, DatabaseSettings settings) {
        if (settings.regionCount() > 1) {
            terminal.print("It is region " + settings.region() + " of " + settings.regionCount() + ".");
        }
        terminal.print("\nThe failover guard is "
                + switch (guard.state()) {
                    case ACTIVE -> "on.";
                    case SWITCHED_OFF -> "switched off.";
                    case PAUSED -> "on, and has paused grants.";
                    case SUSPENDED -> "on, and allows no grant while the server keeps changing.";
                    case UNAVAILABLE, NOT_CHECKED -> "on, but cannot tell this server from another.";
                });
        Instant lastChange = guard.lastChange();
        new Table()
                .row("generation", Figures.count(guard.generation()))
                .row("last fence", lastChange == null ? "never" : Figures.instant(lastChange))
                .row("max lost time", Figures.duration(settings.maxLostTime()))
                .row(
                        "uncovered keys",
                        guard.uncoveredKeys().isEmpty() ? "none" : String.join(", ", guard.uncoveredKeys()))
                .print(terminal, "  ");
        if (guard.lastCause() != null) {
            Duration lost = guard.lostTime();
            terminal.print("  The latest pause: " + Terminal.escape(guard.lastCause())
                    + (lost == null ? "" : " The fence allows for a loss of " + Figures.duration(lost) + "."));
        }
        if (guard.fencePending()) {
            terminal.print("  The server has changed. The next process to connect will fence it.");
        }
    }

    private void print(Namespace namespace, Instant now) {
        terminal.print("\nNamespace " + Terminal.escape(namespace.name()) + ", with the layout "
                + Figures.layout(namespace.layout()));
        Instant lane = namespace.laneTime();
        terminal.print(
                lane == null
                        ? "  The lane has not been used."
                        : "  The lane is at " + Figures.instant(lane) + ", "
                                + Figures.duration(Duration.between(now, lane).abs())
                                + (lane.isAfter(now) ? " ahead." : " ago."));
        terminal.print("  Worker IDs leased: " + namespace.workers().size() + " of " + namespace.workerIds() + ".");
        if (namespace.heldUntil() != null) {
            terminal.print("  New leases are on hold for "
                    + Figures.duration(Duration.between(now, namespace.heldUntil())) + " more.");
        }
        if (namespace.workers().isEmpty()) {
            return;
        }
        Table table = new Table().row("worker", "holder", "skew", "lease left", "renewed");
        for (Namespace.Worker worker : namespace.workers()) {
            table.row(
                    String.valueOf(worker.worker()),
                    worker.holder(),
                    Figures.duration(worker.skew()),
                    Figures.duration(worker.leaseLeft()),
                    Figures.duration(worker.sinceRenewal()) + " ago");
        }
        table.print(terminal, "  ");
    }
}
