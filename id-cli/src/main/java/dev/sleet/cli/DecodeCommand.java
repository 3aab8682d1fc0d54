package dev.sleet.cli;

import dev.sleet.core.DecodedId;
import dev.sleet.core.IdLayout;
import dev.sleet.core.IdText;
import dev.sleet.core.SetupException;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.runtime.Backend;
import dev.sleet.segment.internal.store.NamespaceRow;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.WorkerRow;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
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
final class DecodeCommand implements Callable<Integer> {
    private static final String ROW = "%-19s  %-13s  %-24s  %6s  %8s  %-9s  %s";
    private static final int MAX_ERRORS_SHOWN = 20;

    @Parameters(paramLabel = "ID", description = "IDs in decimal or base 32. Without any, standard input is read.")
    private List<String> arguments = List.of();

    @Option(names = "--layout", paramLabel = "LAYOUT", description = "One of " + Layouts.CHOICES + ".")
    private @Nullable IdLayout layout;

    @Option(names = "--namespace", paramLabel = "NAME", description = "Whose stored layout to use. Default: default.")
    private @Nullable String namespace;

    @Option(
            names = "--column",
            paramLabel = "COLUMN",
            description = "In input with several columns, the name or number of the IDs' column. Default: id.")
    private @Nullable String column;

    @Option(names = "--format", paramLabel = "FORMAT", description = "auto, decimal or base32. Default: auto.")
    private IdCell.Format format = IdCell.Format.AUTO;

    @Mixin
    private final Json json = new Json();

    private final Terminal terminal;
    private final Database database;
    private final Set<String> warned = new HashSet<>();
    private long errors;

    private record Context(IdLayout layout, Map<Integer, WorkerRow> workers) {}

    record Decoded(
            long id,
            String base32,
            Instant time,
            int worker,
            int sequence,
            String source,
            @Nullable String holder) {}

    DecodeCommand(Terminal terminal, Database database) {
        this.terminal = terminal;
        this.database = database;
    }

    @Override
    public Integer call() throws IOException {
        Context context = context();
        String heading = ROW.formatted("ID", "base 32", "time", "worker", "sequence", "source", "holder");
        try (Rows<Decoded> rows = new Rows<>(terminal, json, heading, DecodeCommand::line)) {
            if (arguments.isEmpty() || arguments.equals(List.of("-"))) {
                decodeInput(context, rows);
            } else {
                for (String argument : arguments) {
                    argument.lines().forEach(line -> decodeAll("", () -> IdRows.ofArgument(line), context, rows));
                }
            }
            if (errors > MAX_ERRORS_SHOWN) {
                terminal.note(Show.count(errors - MAX_ERRORS_SHOWN) + " more could not be read.");
            }
            if (errors == 0 && rows.isEmpty()) {
                throw new IllegalArgumentException("No ID was found. Pass IDs as arguments or on standard input.");
            }
        }
        return errors == 0 ? Exit.OK : Exit.BAD_INPUT;
    }

    private Context context() {
        if (layout != null && namespace == null && !database.isNamedByArgument()) {
            return new Context(layout, Map.of());
        }
        if (layout == null && database.url().isEmpty()) {
            throw new IllegalArgumentException("An ID does not tell its layout. Pass --layout default, twitter or"
                    + " js-safe, or pass --url to use the stored one.");
        }
        String name = Names.normalize("--namespace", Objects.requireNonNullElse(namespace, "default"));
        try (Backend backend = database.open()) {
            return backend.transactions().call(Store.Queue.KEYS, tables -> storedContext(tables, name));
        }
    }

    private Context storedContext(Tables tables, String name) {
        NamespaceRow stored = tables.namespace(name)
                .orElseThrow(() -> new SetupException("The database has no namespace " + name + "; it has "
                        + tables.namespaces().stream().map(NamespaceRow::name).toList()
                        + ". Pass --namespace, or --layout with no --url."));
        return new Context(
                Layouts.stored(stored, layout),
                tables.workers(name).stream().collect(Collectors.toMap(WorkerRow::workerId, row -> row)));
    }

    private void decodeInput(Context context, Rows<Decoded> rows) throws IOException {
        Lines lines = new Lines(terminal.in());
        IdRows input = new IdRows(
                column,
                text -> terminal.note("Line " + lines.number() + " is taken as a heading: " + UserText.quote(text)));
        for (String next = lines.next(); next != null; next = lines.next()) {
            String line = next;
            decodeAll("Line " + lines.number() + ": ", () -> input.ofLine(line), context, rows);
            if (lines.isIdle()) {
                terminal.flush();
            }
        }
        input.finish();
    }

    /** One damaged ID does not cost the others. */
    private void decodeAll(String place, Supplier<List<String>> cells, Context context, Rows<Decoded> rows) {
        reportingErrors(place, () -> {
            for (String cell : cells.get()) {
                reportingErrors(place, () -> rows.accept(decode(place, cell, context)));
            }
        });
    }

    private void reportingErrors(String place, Runnable work) {
        try {
            work.run();
        } catch (IllegalArgumentException e) {
            if (++errors <= MAX_ERRORS_SHOWN) {
                terminal.note(place + e.getMessage());
            }
        }
    }

    private Decoded decode(String place, String cell, Context context) {
        long id = IdCell.parse(cell, format);
        DecodedId parts = context.layout().decode(id);
        if (IdCell.looksRounded(cell)) {
            warnOnce(
                    place + id,
                    "has only zeros after its 15th digit. If a spreadsheet rounded it, the worker and"
                            + " sequence are wrong.");
        }
        if (parts.time().isAfter(Instant.now().plus(Duration.ofDays(1)))) {
            warnOnce(place + id, "has a time in the future. Check the layout.");
        }
        if (parts.time().isBefore(context.layout().epoch().plus(Duration.ofMinutes(1)))) {
            warnOnce(place + id, "is from the layout's first minute. It may be a key's counter, which has no parts.");
        }
        WorkerRow row = context.workers().get(parts.worker());
        long time = parts.time().toEpochMilli();
        return new Decoded(
                id,
                IdText.toBase32(id),
                parts.time(),
                parts.worker(),
                parts.sequence(),
                parts.fromSegment() ? "segment" : "snowflake",
                row != null && time > row.from() && time <= row.until() ? row.holder() : null);
    }

    private void warnOnce(String subject, String warning) {
        if (warned.add(warning)) {
            terminal.note(subject + " " + warning);
        }
    }

    private static String line(Decoded row) {
        String holder = Show.safe(Objects.requireNonNullElse(row.holder(), Show.NOTHING));
        return ROW.formatted(
                row.id(), row.base32(), Show.instant(row.time()), row.worker(), row.sequence(), row.source(), holder);
    }
}
