package dev.sleet.cli.command;

import dev.sleet.admin.IdAdmin;
import dev.sleet.admin.SchemaScript;
import dev.sleet.cli.input.InputText;
import dev.sleet.cli.output.Terminal;
import dev.sleet.segment.IdDatabase;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "migrate",
        description = "Create or upgrade Sleet's tables, or print the SQL for it. It is safe to run again.",
        footer = {"%nExample:", "  sleet migrate --print --dialect mysql --grant-to app"})
public final class MigrateCommand implements Runnable {
    @Option(names = "--print", description = "Print the DDL and the least GRANTs. This needs no database.")
    private boolean print;

    @Option(
            names = "--dialect",
            paramLabel = "DIALECT",
            description = "With --print: mysql (for MariaDB too), postgresql or sqlite. Default: that of the URL.")
    private @Nullable SchemaScript dialect;

    @Option(
            names = "--grant-to",
            paramLabel = "ACCOUNT",
            description = "With --print: the service's account, as name or name@host. Without it, the GRANTs are"
                    + " comments.")
    private @Nullable String account;

    private final Terminal terminal;
    private final DatabaseOptions database;

    public MigrateCommand(Terminal terminal, DatabaseOptions database) {
        this.terminal = terminal;
        this.database = database;
    }

    public static SchemaScript dialectNamed(String typed) {
        return switch (InputText.trim(typed).toLowerCase(Locale.ROOT)) {
            case "mysql", "mariadb" -> SchemaScript.MYSQL;
            case "postgresql", "postgres" -> SchemaScript.POSTGRESQL;
            case "sqlite" -> SchemaScript.SQLITE;
            default ->
                throw new IllegalArgumentException(InputText.quote(typed) + " is not mysql, postgresql or sqlite.");
        };
    }

    @Override
    public void run() {
        if (print) {
            printScript();
            return;
        }
        InputText.require(
                dialect == null && account == null, "--dialect and --grant-to go with --print. Nothing was run.");
        try (IdDatabase db = database.open()) {
            IdAdmin.of(db).migrate();
        }
        terminal.print("Sleet's tables are up to date.");
    }

    private void printScript() {
        SchemaScript script = Optional.ofNullable(dialect)
                .or(() -> database.url().map(SchemaScript::forUrl))
                .orElseThrow(
                        () -> new IllegalArgumentException("--print needs --dialect mysql, postgresql or sqlite."));
        (account == null ? script.text() : script.textGrantingTo(account))
                .lines()
                .forEach(terminal::print);
        if (account == null && script != SchemaScript.SQLITE) {
            terminal.print("-- To have the grants as statements, name the service's account with --grant-to.");
        }
    }
}
