package dev.sleet.cli.command;

import dev.sleet.admin.Figures;
import dev.sleet.admin.IdAdmin;
import dev.sleet.admin.Lease;
import dev.sleet.admin.Namespace;
import dev.sleet.admin.PastedIds;
import dev.sleet.cli.input.InputText;
import dev.sleet.cli.input.LayoutNames;
import dev.sleet.cli.input.Lines;
import dev.sleet.cli.output.ColumnLine;
import dev.sleet.cli.output.JsonOption;
import dev.sleet.cli.output.RowPrinter;
import dev.sleet.cli.output.Table;
import dev.sleet.cli.output.Terminal;
import dev.sleet.core.DecodedId;
import dev.sleet.core.IdLayout;
import dev.sleet.core.IdText;
import dev.sleet.core.SetupException;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "decode",
        description = {
            "Show when and where IDs were made.",
            "It needs --layout, or a database that has the layout stored. The database also tells the holder, as"
                    + " long as the worker ID has not been claimed again. With --layout, SLEET_URL is ignored."
        },
        footer = {"%nExample:", "  sleet decode --layout default 262163680566068308"})
public final class DecodeCommand implements Callable<Integer> {
    private static final String FIRST_HEADINGS =
            "ID                   base 32        time                      worker  sequence  source     ";
    private static final int MAX_ERRORS_SHOWN = 20;

    @Parameters(
            paramLabel = "ID",
            description =
                    "IDs in decimal or base 32. Without any, standard input is read: a list, CSV, JSON or an SQL client's table.")
    private List<String> arguments = List.of();

    @Option(names = "--layout", paramLabel = "LAYOUT", description = "One of " + LayoutNames.CHOICES + ".")
    private @Nullable IdLayout layout;

    @Option(names = "--namespace", paramLabel = "NAME", description = "Whose stored layout to use. Default: default.")
    private @Nullable String namespace;

    @Option(
            names = "--column",
            paramLabel = "COLUMN",
            description = "The name or number of the IDs' column, or their name in JSON. Default: id.")
    private @Nullable String column;

    @Option(names = "--format", paramLabel = "FORMAT", description = "auto, decimal or base32. Default: auto.")
    private PastedIds.Format format = PastedIds.Format.AUTO;

    @Option(names = "--regions", paramLabel = "N", description = "How many regions there are, to show each ID's.")
    private @Nullable Integer regions;

    @Mixin
    private final JsonOption json = new JsonOption();

    private final Terminal terminal;
    private final DatabaseOptions database;
    private long errors;
    private @Nullable Instant lastTime;
    private String lastTimeText = "";

    private record Context(IdLayout layout, Map<Integer, Lease> leases) {}

    record Decoded(
            long id,
            String base32,
            Instant time,
            int worker,
            int sequence,
            String source,
            @Nullable String holder,
            @Nullable Integer region) {}

    public DecodeCommand(Terminal terminal, DatabaseOptions database) {
        this.terminal = terminal;
        this.database = database;
    }

    @Override
    public Integer call() throws IOException {
        InputText.require(
                layout != null || database.url().isPresent(),
                "An ID does not tell its layout. Pass --layout default, twitter or js-safe, or pass --url to use the"
                        + " stored one.");
        // The input is awaited before the database is read, since the command that feeds it may not have its lease yet.
        Lines input = arguments.isEmpty() || arguments.equals(List.of("-")) ? new Lines(terminal.in()) : null;
        Context context = context();
        if (regions != null) {
            // Any ID will do to have a bad count refused once, and not on every line.
            context.layout().regionOf(0, regions);
        }
        String heading = FIRST_HEADINGS + (regions == null ? "holder" : "region  holder");
        try (RowPrinter<Decoded> rows = new RowPrinter<>(terminal, json, heading, this::line)) {
            PastedIds ids = new PastedIds(context.layout(), format, column, receiver(context, rows));
            if (input == null) {
                arguments.stream().flatMap(String::lines).forEach(ids::readValue);
            } else {
                readAll(input, ids);
            }
            ids.finish().ifPresent(terminal::note);
            if (errors > MAX_ERRORS_SHOWN) {
                terminal.note(Figures.count(errors - MAX_ERRORS_SHOWN) + " more could not be read.");
            }
            if (errors == 0 && rows.isEmpty()) {
                throw new IllegalArgumentException("No ID was found. Pass IDs as arguments or on standard input.");
            }
        }
        return errors == 0 ? ExitCode.OK : ExitCode.BAD_INPUT;
    }

    private Context context() {
        if (layout != null && namespace == null && !database.isNamedByArgument()) {
            return new Context(layout, Map.of());
        }
        String name = Objects.requireNonNullElse(namespace, GeneratorOptions.DEFAULT_NAMESPACE);
        return database.withAdmin(admin -> storedContext(admin, name));
    }

    private Context storedContext(IdAdmin admin, String name) {
        Namespace stored = admin.namespace(name)
                .orElseThrow(() -> new SetupException("The database has no namespace " + name + "; it has "
                        + admin.namespaces().stream().map(Namespace::name).toList()
                        + ". Pass --namespace, or --layout with no --url."));
        LayoutNames.checkAgrees(stored.name(), stored.layout(), layout);
        return new Context(
                stored.layout(), admin.leases(name).stream().collect(Collectors.toMap(Lease::worker, lease -> lease)));
    }

    private void readAll(Lines lines, PastedIds ids) throws IOException {
        for (String line = lines.next(); line != null; line = lines.next()) {
            ids.readLine(line);
            if (lines.isIdle()) {
                terminal.flush();
            }
        }
    }

    private PastedIds.Receiver receiver(Context context, RowPrinter<Decoded> rows) {
        return new PastedIds.Receiver() {
            @Override
            public void id(long id, DecodedId parts) {
                rows.accept(describe(id, parts, context));
            }

            @Override
            public void problem(String message) {
                if (++errors <= MAX_ERRORS_SHOWN) {
                    terminal.note(message);
                }
            }

            @Override
            public void skipped(String message) {
                terminal.note(message);
            }
        };
    }

    private Decoded describe(long id, DecodedId parts, Context context) {
        Lease lease = context.leases().get(parts.worker());
        return new Decoded(
                id,
                IdText.toBase32(id),
                parts.time(),
                parts.worker(),
                parts.sequence(),
                parts.fromSegment() ? "segment" : "snowflake",
                lease != null && lease.covers(parts) ? lease.holder() : null,
                regions == null ? null : Integer.valueOf(context.layout().regionOf(id, regions)));
    }

    private String line(Decoded row) {
        String holder = row.holder();
        ColumnLine line = new ColumnLine()
                .left(Long.toString(row.id()), 19)
                .left(row.base32(), 13)
                .left(textOf(row.time()), 24)
                .right(row.worker(), 6)
                .right(row.sequence(), 8)
                .left(row.source(), 9);
        if (row.region() != null) {
            line.right(row.region(), 6);
        }
        return line.end(holder == null ? Table.NOTHING : Terminal.escape(holder));
    }

    /** Formatting a time is slow, and IDs that were drawn together share theirs. */
    private String textOf(Instant time) {
        if (!time.equals(lastTime)) {
            lastTime = time;
            lastTimeText = Figures.instant(time);
        }
        return lastTimeText;
    }
}
