package dev.sleet.cli;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdLayout;
import dev.sleet.core.SetupException;
import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.UserText;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.runtime.Backend;
import dev.sleet.segment.internal.store.Grant;
import dev.sleet.segment.internal.store.NamespaceRow;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
final class NextCommand implements Callable<Integer> {
    private static final String DEFAULT_NAMESPACE = "default";
    private static final int BATCH = 10_000;
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9}) *- *(\\d{1,9})");

    /** The most that a run which is cut short can waste of a key. */
    private static final int LARGEST_GRANT = 100_000;

    @Option(names = "--key", paramLabel = "KEY", description = "Count on a business key, in place of snowflake IDs.")
    private @Nullable String key;

    @Option(names = "--count", paramLabel = "N", description = "How many IDs. Default: 1.")
    private long count = 1;

    @Option(names = "--namespace", paramLabel = "NAME", description = "The space of the IDs. Default: default.")
    private @Nullable String namespace;

    @Option(
            names = "--layout",
            paramLabel = "LAYOUT",
            description = "The layout for a new namespace, which keeps it for ever: " + Layouts.CHOICES + ".")
    private @Nullable IdLayout layout;

    @Option(
            names = "--worker-ids",
            paramLabel = "FIRST-LAST",
            description = "The worker IDs to lease from, as in 512-991. Default: all below the lane.")
    private @Nullable String workerIds;

    @Mixin
    private final Json json = new Json();

    private final Terminal terminal;
    private final Database database;

    NextCommand(Terminal terminal, Database database) {
        this.terminal = terminal;
        this.database = database;
    }

    @Override
    public Integer call() throws IOException {
        Require.that(
                key == null || (namespace == null && layout == null),
                "A key has no namespace or layout. Leave out --key, or both of those.");
        Require.that(key == null || workerIds == null, "A key has no worker IDs. Leave out --key or --worker-ids.");
        String name = key != null
                ? Names.normalize("--key", key)
                : Names.normalize("--namespace", Objects.requireNonNullElse(namespace, DEFAULT_NAMESPACE));
        try (Backend backend = database.url().isPresent() ? database.open() : openEmbedded();
                Rows<Long> rows = new Rows<>(terminal, json, null, Object::toString)) {
            if (key != null) {
                printCounted(backend, name, rows);
            } else {
                printSnowflakes(backend, name, rows);
            }
        }
        return Exit.OK;
    }

    /** Takes exactly what it prints. An allocator would take a whole step of the key, however few IDs were wanted. */
    private void printCounted(Backend backend, String name, Rows<Long> rows) {
        long printedBelow = 0;
        for (long left = count; left > 0; ) {
            long size = Math.min(left, LARGEST_GRANT);
            long knownEnd = printedBelow;
            Grant grant =
                    Keys.withLocked(backend, name, (counters, row) -> Grant.take(counters, row, 1, knownEnd, size));
            grant.reportLostWrites(backend.events(this::onEvent));
            LongStream.range(grant.start(), grant.end()).forEach(rows::accept);
            left -= grant.end() - grant.start();
            printedBelow = grant.end();
        }
    }

    private void printSnowflakes(Backend backend, String name, Rows<Long> rows) {
        HybridIdGenerator.Builder builder =
                HybridIdGenerator.builder(backend).namespace(name).listener(this::onEvent);
        if (workerIds != null) {
            Matcher range = RANGE.matcher(UserText.trim(workerIds));
            Require.that(
                    range.matches(), "--worker-ids=%s must be FIRST-LAST, as in 512-991.", UserText.quote(workerIds));
            builder.workerIds(Integer.parseInt(range.group(1)), Integer.parseInt(range.group(2)));
        }
        try (HybridIdGenerator ids = builder.layout(layoutOf(backend, name)).build()) {
            for (long left = count; left > 0; left -= BATCH) {
                LongStream.of(ids.nextIds((int) Math.min(left, BATCH))).forEach(rows::accept);
            }
        }
    }

    private IdLayout layoutOf(Backend backend, String name) {
        Optional<NamespaceRow> stored = backend.transactions().call(Store.Queue.KEYS, tables -> tables.namespace(name));
        if (stored.isPresent()) {
            return Layouts.stored(stored.get(), layout);
        }
        if (layout == null) {
            refuseSecondNamespace(backend, name);
        }
        IdLayout chosen = Objects.requireNonNullElse(layout, IdLayout.DEFAULT);
        terminal.note("Creating the namespace " + name + ", with the layout " + Layouts.name(chosen) + ".");
        return chosen;
    }

    /** A typo or a forgotten option must not start a second namespace, whose IDs could repeat those of the first. */
    private static void refuseSecondNamespace(Backend backend, String name) {
        List<String> others = backend.transactions().call(Store.Queue.KEYS, Tables::namespaces).stream()
                .map(NamespaceRow::name)
                .filter(other -> !other.equals(Demo.NAMESPACE) && !other.equals(name))
                .toList();
        if (!others.isEmpty() || !name.equals(DEFAULT_NAMESPACE)) {
            throw new SetupException("The database has no namespace " + name + "."
                    + (others.isEmpty() ? "" : " It has: " + Show.safe(String.join(", ", others)) + ".")
                    + " Name your service's with --namespace, or pass --layout to create this one.");
        }
    }

    private Backend openEmbedded() throws IOException {
        Path data = terminal.variable("XDG_DATA_HOME")
                .map(Path::of)
                .orElseGet(() ->
                        Path.of(terminal.variable("HOME").orElse(System.getProperty("user.home")), ".local", "share"));
        Path file =
                Files.createDirectories(data.resolve("sleet")).resolve("ids.db").toAbsolutePath();
        terminal.note("No database is named, so this uses the embedded file jdbc:sqlite:" + file);
        Backend backend = Backend.of(IdDatabase.embedded(file));
        try {
            backend.migrate();
            return backend;
        } catch (RuntimeException e) {
            backend.close();
            throw e;
        }
    }

    private void onEvent(IdEvent event) {
        if (event.code().severity() != IdEvent.Severity.INFO) {
            terminal.note(event.toString());
        }
    }
}
