package dev.sleet.cli.command;

import dev.sleet.admin.Figures;
import dev.sleet.cli.output.JsonOption;
import dev.sleet.cli.output.Table;
import dev.sleet.cli.output.Terminal;
import dev.sleet.segment.internal.runtime.Backend;
import dev.sleet.segment.internal.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description = "Show namespaces, live workers, lanes, keys and settings that can lose commits. It only reads.",
        footer = {"%nExample:", "  sleet status --url jdbc:mysql://localhost:3306/shop --user app"})
public final class StatusCommand implements Callable<Integer> {
    @Option(names = "--check", description = "Exit with 1 if there is a warning.")
    private boolean check;

    @Mixin
    private final JsonOption json = new JsonOption();

    private final Terminal terminal;
    private final DatabaseOptions database;

    public StatusCommand(Terminal terminal, DatabaseOptions database) {
        this.terminal = terminal;
        this.database = database;
    }

    @Override
    public Integer call() {
        try (Backend backend = Backend.of(database.open())) {
            Status status = backend.transactions().call(Store.Queue.KEYS, Status::read);
            json.print(terminal, status, () -> print(status));
            return check && !status.warnings().isEmpty() ? ExitCode.PROBLEM_FOUND : ExitCode.OK;
        }
    }

    private void print(Status status) {
        terminal.print("The database's time is " + Figures.instant(status.databaseTime()) + ".");
        if (status.namespaces().isEmpty()) {
            terminal.print("\nNo namespace has been used.");
        }
        status.namespaces().forEach(namespace -> print(namespace, status.databaseTime()));
        terminal.print(status.keys().isEmpty() ? "\nNo key has been created." : "\nKeys");
        if (!status.keys().isEmpty()) {
            Keys.print(terminal, "  ", status.keys());
        }
        terminal.print(status.warnings().isEmpty() ? "\nNo warnings." : "\nWarnings");
        status.warnings().forEach(warning -> terminal.print("  " + Terminal.escape(warning)));
    }

    private void print(Status.Namespace namespace, Instant now) {
        terminal.print("\nNamespace " + Terminal.escape(namespace.name()) + ", with the layout " + namespace.layout());
        Instant lane = namespace.laneTime();
        terminal.print(
                lane == null
                        ? "  The lane has not been used."
                        : "  The lane is at " + Figures.instant(lane) + ", "
                                + Figures.duration(Duration.between(now, lane).abs())
                                + (lane.isAfter(now) ? " ahead." : " ago."));
        terminal.print("  Worker IDs leased: " + namespace.workers().size() + " of " + namespace.workerIds() + ".");
        if (namespace.workers().isEmpty()) {
            return;
        }
        Table table = new Table().row("worker", "holder", "skew", "lease left", "renewed");
        for (Status.Worker worker : namespace.workers()) {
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
