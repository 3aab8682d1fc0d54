package dev.sleet.cli.command;

import dev.sleet.cli.output.JsonOption;
import dev.sleet.cli.output.Terminal;
import dev.sleet.core.internal.Require;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.runtime.Backend;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.Overrides;
import dev.sleet.segment.internal.store.Store;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "key",
        description = "Create, list and set the counters of business keys.",
        synopsisSubcommandLabel = "COMMAND",
        footer = {"%nExample:", "  sleet key create order --start 5000"})
public final class KeyCommand {
    private static final String KEY = "1 to 128 ASCII letters, digits or _ . : / -";

    private final Terminal terminal;
    private final DatabaseOptions database;

    private record Outcome(boolean created, CounterRow row) {}

    public KeyCommand(Terminal terminal, DatabaseOptions database) {
        this.terminal = terminal;
        this.database = database;
    }

    @Command(
            name = "create",
            description = {
                "Create a key's counter.",
                "A key that exists is left as it is. The exit code is then 1 if it is below --start, or has other"
                        + " settings than were asked for."
            },
            footer = {"%nExample:", "  sleet key create order --start 5000 --max-value 2,147,483,647"})
    int create(
            @Parameters(paramLabel = "KEY", description = KEY) String key,
            @Option(names = "--start", paramLabel = "N", defaultValue = "1", description = "The first ID. Default: 1.")
                    long start,
            @Mixin KeyOptions options,
            @Mixin JsonOption json) {
        String name = Names.normalize("key", key);
        Require.between("--start", start, 1, Long.MAX_VALUE - 1);
        CounterRow wanted =
                new CounterRow(name, start, options.onTopOf(new CounterRow(name, start, Overrides.NONE), List.of()));
        Require.that(start <= wanted.maxValue(), "--start=%s must not be above --max-value.", start);
        Outcome outcome;
        try (Backend backend = Backend.of(database.open())) {
            outcome = backend.transactions().call(Store.Queue.KEYS, tables -> insert(Keys.counters(tables), wanted));
        }
        CounterRow row = outcome.row();
        print(row, json);
        if (outcome.created()) {
            return ExitCode.OK;
        }
        terminal.note("The key " + name + " exists, and was left as it is.");
        if (row.next() < start) {
            terminal.note("It is below --start. To raise it, run `sleet advance --key " + name + " --margin "
                    + (start - row.next()) + "`.");
            return ExitCode.PROBLEM_FOUND;
        }
        if (!options.onTopOf(new CounterRow(name, start, row.overrides()), List.of())
                .equals(row.overrides())) {
            terminal.note("It has other settings. To change them, use `sleet key set`.");
            return ExitCode.PROBLEM_FOUND;
        }
        return ExitCode.OK;
    }

    @Command(
            name = "list",
            description = "List the keys. A dash means that each allocator's own setting applies.",
            footer = {"%nExample:", "  sleet key list --json"})
    void list(@Mixin JsonOption json) {
        try (Backend backend = Backend.of(database.open())) {
            List<Keys.Key> keys = Keys.among(backend.transactions()
                    .call(Store.Queue.KEYS, tables -> Keys.counters(tables).all()));
            json.print(terminal, keys, () -> Keys.print(terminal, "", keys));
        }
    }

    @Command(
            name = "set",
            description = "Change a key's overrides or its maximum. Running processes take them up within 30 s.",
            footer = {"%nExample:", "  sleet key set order --min-step 50,000 --prefetch-at 20%% --unset max-step"})
    void set(
            @Parameters(paramLabel = "KEY", description = KEY) String key,
            @Mixin KeyOptions options,
            @Option(
                            names = "--unset",
                            paramLabel = "SETTING",
                            split = ",",
                            description = "Settings to clear, named as their options are.")
                    @Nullable
                    List<String> unset,
            @Mixin JsonOption json) {
        String name = Names.normalize("key", key);
        List<String> cleared = unset == null
                ? List.of()
                : unset.stream().map(KeyOptions::settingNamed).toList();
        Require.that(!options.isEmpty() || !cleared.isEmpty(), "There is nothing to set. See `sleet key set --help`.");
        try (Backend backend = Backend.of(database.open())) {
            CounterRow changed = Keys.withLocked(backend, name, (counters, row) -> {
                Overrides overrides = options.onTopOf(row, cleared);
                counters.override(row, overrides);
                return new CounterRow(name, row.next(), overrides);
            });
            print(changed, json);
        }
    }

    private static Outcome insert(Counters counters, CounterRow wanted) {
        boolean created = counters.insert(wanted.name(), wanted.next());
        CounterRow row = counters.lock(wanted.name()).orElseThrow();
        if (created) {
            counters.override(row, wanted.overrides());
        }
        return new Outcome(created, created ? wanted : row);
    }

    private void print(CounterRow row, JsonOption json) {
        Keys.Key key = Keys.Key.of(row);
        json.print(terminal, key, () -> Keys.print(terminal, "", List.of(key)));
    }
}
