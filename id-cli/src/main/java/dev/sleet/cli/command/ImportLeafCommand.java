package dev.sleet.cli.command;

import dev.sleet.admin.Figures;
import dev.sleet.admin.IdAdmin;
import dev.sleet.admin.LeafImportReport;
import dev.sleet.cli.input.InputText;
import dev.sleet.cli.output.JsonOption;
import dev.sleet.cli.output.Table;
import dev.sleet.cli.output.Terminal;
import dev.sleet.segment.IdDatabase;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "import-leaf",
        description = {
            "Copy the tags of leaf_alloc into Sleet's keys, above all that Leaf has granted.",
            "Stop every Leaf server first. It is a dry run without --yes. It never lowers a key or changes leaf_alloc, so"
                    + " it is safe to run again."
        },
        footer = {"%nExample:", "  sleet import-leaf --leaf-url jdbc:mysql://leaf-db/leaf --yes"})
public final class ImportLeafCommand implements Callable<Integer> {
    @Option(names = "--leaf-url", paramLabel = "URL", description = "Leaf's database, if it is not Sleet's.")
    private @Nullable String leafUrl;

    @Option(
            names = "--leaf-user",
            paramLabel = "USER",
            description = "The account there, with its password in SLEET_LEAF_PASSWORD. Default: Sleet's account.")
    private @Nullable String leafUser;

    @Option(
            names = "--watch",
            paramLabel = "TIME",
            description = "How long to watch for a Leaf that still grants. Default: 5s.")
    private Duration watch = Duration.ofSeconds(5);

    @Option(names = "--yes", description = "Make the changes.")
    private boolean confirmed;

    @Mixin
    private final JsonOption json = new JsonOption();

    private final Terminal terminal;
    private final DatabaseOptions database;

    public ImportLeafCommand(Terminal terminal, DatabaseOptions database) {
        this.terminal = terminal;
        this.database = database;
    }

    @Override
    public Integer call() {
        try (IdDatabase own = database.open();
                IdDatabase leaf = openLeaf()) {
            IdAdmin admin = IdAdmin.of(own, terminal::noteIfNotable);
            terminal.note("Watching leaf_alloc for " + Figures.duration(watch) + ", in case Leaf is still granting.");
            LeafImportReport report = confirmed ? admin.importLeaf(leaf, watch) : admin.planLeafImport(leaf, watch);
            report.warnings().forEach(warning -> terminal.note("WARNING: " + warning));
            json.print(terminal, report, () -> print(report));
            return report.problems().isEmpty() ? ExitCode.OK : ExitCode.PROBLEM_FOUND;
        }
    }

    private IdDatabase openLeaf() {
        String url = leafUrl != null ? InputText.trim(leafUrl) : database.url().orElseThrow();
        return leafUser == null
                ? database.connectTo(url)
                : IdDatabase.connect(
                        url,
                        InputText.trim(leafUser),
                        terminal.variables().secret("SLEET_LEAF_PASSWORD").orElse(null));
    }

    private void print(LeafImportReport report) {
        Table table = new Table().row("tag", "Leaf's next", "key", "next", "action");
        for (LeafImportReport.Copy copy : report.keys()) {
            table.row(
                    copy.tag(),
                    Figures.count(copy.leafNext()),
                    copy.key(),
                    Figures.count(copy.next()),
                    copy.action().name().toLowerCase(Locale.ROOT));
        }
        table.print(terminal, "  ");
        terminal.print("");
        report.problems().forEach(problem -> terminal.print("PROBLEM: " + Terminal.escape(problem)));
        if (report.applied()) {
            terminal.print("Done. Leaf must never grant from these tags again.");
        } else if (!confirmed) {
            terminal.print("This was a dry run. To make these changes, add --yes.");
        }
    }
}
