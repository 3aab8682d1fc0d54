package dev.sleet.cli.command;

import dev.sleet.admin.IdAdmin;
import dev.sleet.admin.Key;
import dev.sleet.admin.KeySettings;
import dev.sleet.cli.input.InputText;
import dev.sleet.cli.output.JsonOption;
import dev.sleet.cli.output.KeyTable;
import dev.sleet.cli.output.Terminal;
import dev.sleet.segment.IdDatabase;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "key",
        description = {
            "Create, list and set the counters of business keys and numbers.",
            "With no URL, it uses the embedded file, as `sleet next` and `sleet serve` do."
        },
        synopsisSubcommandLabel = "COMMAND",
        footer = {"%nExample:", "  sleet key create order --start 5000"})
public final class KeyCommand {
    private static final String KEY = "1 to 128 ASCII letters, digits or _ . : / -. A number's name ends in #.";

    private final Terminal terminal;
    private final DatabaseOptions database;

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
            @Parameters(paramLabel = "KEY", description = KEY) String name,
            @Option(names = "--start", paramLabel = "N", defaultValue = "1", description = "The first ID. Default: 1.")
                    long start,
            @Mixin KeyOptions options,
            @Mixin JsonOption json) {
        return withAdmin(admin -> {
            boolean created = admin.createKey(name, start, options.onTopOf(KeySettings.NONE, List.of()));
            Key key = admin.key(name);
            print(key, json);
            if (key.isNumber() && start > 1) {
                terminal.note("--start counts only if the number's template has no date. Each period starts at 1.");
            }
            return created ? ExitCode.OK : compare(key, start, options);
        });
    }

    @Command(
            name = "list",
            description = "List the keys. A dash means that each allocator's own setting applies.",
            footer = {"%nExample:", "  sleet key list --json"})
    void list(@Mixin JsonOption json) {
        List<Key> keys = withAdmin(IdAdmin::allKeys);
        json.print(terminal, keys, () -> KeyTable.print(terminal, "", keys));
    }

    @Command(
            name = "set",
            description = "Change a key's overrides or its maximum. Running processes take them up within 30 s.",
            footer = {"%nExample:", "  sleet key set order --min-step 50,000 --prefetch-at 20%% --unset max-step"})
    void set(
            @Parameters(paramLabel = "KEY", description = KEY) String name,
            @Mixin KeyOptions options,
            @Option(
                            names = "--unset",
                            paramLabel = "SETTING",
                            split = ",",
                            description = "Settings to clear, named as their options are.")
                    @Nullable
                    List<String> unset,
            @Mixin JsonOption json) {
        List<String> cleared = unset == null
                ? List.of()
                : unset.stream().map(KeyOptions::settingNamed).toList();
        InputText.require(
                !options.isEmpty() || !cleared.isEmpty(), "There is nothing to set. See `sleet key set --help`.");
        print(withAdmin(admin -> admin.changeKey(name, stored -> options.onTopOf(stored, cleared))), json);
    }

    private <T> T withAdmin(Function<IdAdmin, T> work) {
        try (IdDatabase db = database.openOrEmbedded()) {
            return work.apply(IdAdmin.of(db, terminal::noteIfNotable));
        }
    }

    /** Tells how a key that exists differs from the one that was asked for, and returns the exit code. */
    private int compare(Key key, long start, KeyOptions options) {
        terminal.note("The key " + key.name() + " exists, and was left as it is.");
        if (key.next() < start) {
            terminal.note("It is below --start. To raise it, run `sleet advance --key " + key.name() + " --margin "
                    + (start - key.next()) + "`, and then again with --yes.");
            return ExitCode.PROBLEM_FOUND;
        }
        if (!options.onTopOf(key.settings(), List.of()).equals(key.settings())) {
            terminal.note("It has other settings. To change them, use `sleet key set`.");
            return ExitCode.PROBLEM_FOUND;
        }
        return ExitCode.OK;
    }

    private void print(Key key, JsonOption json) {
        json.print(terminal, key, () -> KeyTable.print(terminal, "", List.of(key)));
    }
}
