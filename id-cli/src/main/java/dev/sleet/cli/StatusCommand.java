package dev.sleet.cli;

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
final class StatusCommand implements Callable<Integer> {
    @Option(names = "--check", description = "Exit with 1 if there is a warning.")
    private boolean check;

    @Mixin
    private final Json json = new Json();

    private final Terminal terminal;
    private final Database database;

    StatusCommand(Terminal terminal, Database database) {
        this.terminal = terminal;
        this.database = database;
    }

    @Override
    public Integer call() {
        try (Backend backend = database.open()) {
            Status status = backend.transactions().call(Store.Queue.KEYS, Status::read);
            json.print(terminal, status, () -> print(status));
            return check && !status.warnings().isEmpty() ? Exit.PROBLEM_FOUND : Exit.OK;
        }
    }

    private void print(Status status) {
        terminal.print("The database's time is " + Show.instant(status.databaseTime()) + ".");
        if (status.namespaces().isEmpty()) {
            terminal.print("\nNo namespace has been used.");
        }
        status.namespaces().forEach(namespace -> print(namespace, status.databaseTime()));
        terminal.print(status.keys().isEmpty() ? "\nNo key has been created." : "\nKeys");
        if (!status.keys().isEmpty()) {
            Keys.print(terminal, "  ", status.keys());
        }
        terminal.print(status.warnings().isEmpty() ? "\nNo warnings." : "\nWarnings");
        status.warnings().forEach(warning -> terminal.print("  " + Show.safe(warning)));
    }

    private void print(Status.Namespace namespace, Instant now) {
        terminal.print("\nNamespace " + Show.safe(namespace.name()) + ", with the layout " + namespace.layout());
        Instant lane = namespace.laneTime();
        terminal.print(
                lane == null
                        ? "  The lane has not been used."
                        : "  The lane is at " + Show.instant(lane) + ", "
                                + Show.duration(Duration.between(now, lane).abs())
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
                    Show.duration(worker.skew()),
                    Show.duration(worker.leaseLeft()),
                    Show.duration(worker.sinceRenewal()) + " ago");
        }
        table.print(terminal, "  ");
    }
}
