package dev.sleet.cli.command;

import dev.sleet.admin.IdAdmin;
import dev.sleet.cli.input.InputText;
import dev.sleet.cli.output.JsonOption;
import dev.sleet.cli.output.RowPrinter;
import dev.sleet.cli.output.Terminal;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "next",
        description = {
            "Print new IDs, one a line.",
            "With no URL, they come from sleet/ids.db in XDG_DATA_HOME or ~/.local/share, and are unique only among"
                    + " IDs from that file."
        },
        footer = {"%nExample:", "  sleet next --key order --count 1,000"})
public final class NextCommand implements Callable<Integer> {
    private static final int BATCH = 10_000;

    @Option(names = "--key", paramLabel = "KEY", description = "Count on a business key, in place of snowflake IDs.")
    private @Nullable String key;

    @Option(names = "--count", paramLabel = "N", description = "How many IDs. Default: 1.")
    private long count = 1;

    @Mixin
    private final GeneratorOptions generator = new GeneratorOptions();

    @Mixin
    private final JsonOption json = new JsonOption();

    private final Terminal terminal;
    private final DatabaseOptions database;

    public NextCommand(Terminal terminal, DatabaseOptions database) {
        this.terminal = terminal;
        this.database = database;
    }

    @Override
    public Integer call() throws IOException {
        InputText.require(
                key == null || generator.isEmpty(),
                "A key has no namespace, layout or worker IDs. Leave out --key, or those.");
        try (IdDatabase db = database.openOrEmbedded();
                RowPrinter<Long> rows = new RowPrinter<>(terminal, json, null, Object::toString)) {
            if (key != null) {
                IdAdmin.of(db, terminal::noteIfNotable).take(key, count, rows::accept);
            } else {
                printSnowflakes(db, rows);
            }
        }
        return ExitCode.OK;
    }

    private void printSnowflakes(IdDatabase db, RowPrinter<Long> rows) {
        HybridIdGenerator.Builder builder = generator.builderOn(db, terminal).listener(terminal::noteIfNotable);
        try (ShutdownHook hook = new ShutdownHook(db);
                HybridIdGenerator ids = hook.runToEnd(builder::build)) {
            for (long left = count; left > 0; left -= BATCH) {
                LongStream.of(ids.nextIds((int) Math.min(left, BATCH))).forEach(rows::accept);
            }
        }
    }
}
