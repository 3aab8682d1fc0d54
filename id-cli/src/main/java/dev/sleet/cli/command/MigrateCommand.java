package dev.sleet.cli.command;

import dev.sleet.cli.output.Terminal;
import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.runtime.Backend;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.jdbc.Dialect;
import dev.sleet.segment.internal.store.jdbc.Migrations;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "migrate",
        description = "Create or upgrade Sleet's tables, or print the SQL for it. It is safe to run again.",
        footer = {"%nExample:", "  sleet migrate --print --dialect mysql --grant-to app"})
public final class MigrateCommand implements Runnable {
    private static final Pattern ACCOUNT = Pattern.compile("([\\w.$-]{1,63})(?:@([\\w.%:/-]{1,255}))?");
    private static final List<String> SERVICE_PRIVILEGES = List.of(
            "SELECT ON id_schema",
            "SELECT, INSERT ON id_namespace",
            "SELECT, INSERT, UPDATE ON id_worker",
            "SELECT, INSERT, UPDATE ON id_segment");

    @Option(names = "--print", description = "Print the DDL and the least GRANTs. This needs no database.")
    private boolean print;

    @Option(
            names = "--dialect",
            paramLabel = "DIALECT",
            description = "With --print: mysql (for MariaDB too), postgresql or sqlite. Default: that of the URL.")
    private @Nullable Dialect dialect;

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

    public static Dialect dialectNamed(String typed) {
        return switch (UserText.trim(typed).toLowerCase(Locale.ROOT)) {
            case "mysql", "mariadb" -> Dialect.MYSQL;
            case "postgresql", "postgres" -> Dialect.POSTGRESQL;
            case "sqlite" -> Dialect.SQLITE;
            default ->
                throw new IllegalArgumentException(UserText.quote(typed) + " is not mysql, postgresql or sqlite.");
        };
    }

    @Override
    public void run() {
        if (print) {
            print(
                    dialect != null
                            ? dialect
                            : database.url()
                                    .map(Dialect::ofUrl)
                                    .orElseThrow(() -> new IllegalArgumentException(
                                            "--print needs --dialect mysql, postgresql or sqlite.")));
            return;
        }
        Require.that(dialect == null && account == null, "--dialect and --grant-to go with --print. Nothing was run.");
        try (Backend backend = Backend.of(database.open())) {
            backend.migrate();
            backend.transactions().call(Store.Queue.KEYS, tables -> {
                tables.checkSchema();
                return true;
            });
            terminal.print("Sleet's tables are up to date.");
        }
    }

    private void print(Dialect chosen) {
        Require.that(chosen != Dialect.SQLITE || account == null, "SQLite has no accounts. Leave out --grant-to.");
        String grantee = grantee(chosen);
        Migrations.scripts(chosen).forEach(script -> terminal.print(script.stripTrailing() + "\n"));
        if (chosen == Dialect.SQLITE) {
            terminal.print("-- SQLite has no grants. The service has to be able to write the file and its folder.");
            return;
        }
        terminal.print(
                "-- The least that a service needs." + (account == null ? " Name its account with --grant-to." : ""));
        for (String privileges : SERVICE_PRIVILEGES) {
            terminal.print((account == null ? "-- " : "") + "GRANT " + privileges + " TO " + grantee + ";");
        }
        terminal.print("-- To use or advance Leaf's table, if there is one:");
        terminal.print("-- GRANT SELECT, UPDATE ON leaf_alloc TO " + grantee + ";");
        terminal.print("-- The account that runs `sleet advance` also needs:");
        terminal.print("-- GRANT UPDATE (held_until) ON id_namespace TO " + grantee + ";");
    }

    /** An account cannot be bound as a parameter, so only names that need no escaping are let through. */
    private String grantee(Dialect chosen) {
        String typed = UserText.trim(Objects.requireNonNullElse(account, "sleet"));
        Matcher parts = ACCOUNT.matcher(typed.replaceAll("(^|(?<=@))(['`\"])([^'`\"]*)\\2(?=@|$)", "$3"));
        Require.that(
                parts.matches() && (chosen == Dialect.MYSQL || parts.group(2) == null),
                "--grant-to=%s must be a name of letters, digits and _ . $ -, with @host only for MySQL.",
                UserText.quote(typed));
        return chosen == Dialect.MYSQL
                ? "'" + parts.group(1) + "'@'" + Objects.requireNonNullElse(parts.group(2), "%") + "'"
                : '"' + parts.group(1) + '"';
    }
}
