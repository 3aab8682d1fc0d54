package dev.sleet.cli.command;

import dev.sleet.admin.IdAdmin;
import dev.sleet.cli.input.InputText;
import dev.sleet.cli.input.Variables;
import dev.sleet.cli.output.Terminal;
import dev.sleet.segment.IdDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/**
 * The options that name a database. They may stand before or after a command's name.
 *
 * <p>Two hosts that each fall back to a file of their own would issue the same values. So the embedded file is the
 * default only for a try-out, in which nothing suggests that another database was meant.
 */
public final class DatabaseOptions {
    @Option(
            names = "--url",
            paramLabel = "URL",
            scope = ScopeType.INHERIT,
            description = "The database, as in jdbc:mysql://host:3306/name. Default: SLEET_URL.")
    private @Nullable String url;

    @Option(
            names = "--user",
            paramLabel = "USER",
            scope = ScopeType.INHERIT,
            description = "The account. Default: SLEET_USER. Its password is SLEET_PASSWORD, or is in the file"
                    + " SLEET_PASSWORD_FILE.")
    private @Nullable String user;

    @Option(
            names = "--embedded",
            scope = ScopeType.INHERIT,
            description = "Use sleet/ids.db in XDG_DATA_HOME or ~/.local/share. Its values are unique only among"
                    + " themselves. Default: SLEET_EMBEDDED.")
    private boolean embedded;

    private final Terminal terminal;
    private final Variables variables;

    public DatabaseOptions(Terminal terminal) {
        this.terminal = terminal;
        this.variables = terminal.variables();
    }

    public boolean isNamedByArgument() {
        return url != null || embedded;
    }

    /** Returns the URL of the database that is named, which with {@code --embedded} is the embedded file. */
    public Optional<String> url() {
        Optional<String> named =
                Optional.ofNullable(url).or(() -> variables.secret("SLEET_URL")).map(InputText::trim);
        if (!wantsEmbedded()) {
            return named;
        }
        InputText.require(named.isEmpty(), "Both a URL and --embedded are given. Leave one of them out.");
        return Optional.of("jdbc:sqlite:" + embeddedFile());
    }

    /** Connects, or throws {@link IllegalArgumentException} if no database is named. */
    public IdDatabase open() {
        String named = url().orElseThrow(() -> new IllegalArgumentException(
                "No database is named. Pass --url or set SLEET_URL, as in jdbc:mysql://host:3306/name, or pass"
                        + " --embedded for this user's own file."));
        return wantsEmbedded() ? openEmbedded() : connectTo(named);
    }

    /** Connects to the named database. If none is named and this is a try-out, it opens the embedded file, and says so. */
    public IdDatabase openOrEmbedded() {
        if (url().isPresent()) {
            return open();
        }
        checkNamedUnlessTryOut();
        terminal.note("No database is named, so this uses the embedded file jdbc:sqlite:" + embeddedFile());
        return openEmbedded();
    }

    /** Throws {@link IllegalArgumentException} if there are credentials or a stray URL, but no database is named. */
    public void checkNamedUnlessTryOut() {
        if (user != null) {
            requireNamed("--user is given");
        }
        Stream.of("SLEET_USER", "SLEET_PASSWORD", "SLEET_TOKEN", "SLEET_TOKENS")
                .flatMap(name -> Stream.of(name, name + "_FILE"))
                .filter(name -> variables.get(name).isPresent())
                .findFirst()
                .ifPresent(name -> requireNamed(name + " is set"));
        variables.nameOfAnyUrl().ifPresent(name -> requireNamed(name + " holds a URL"));
    }

    /** Throws {@link IllegalArgumentException} if no database is named. The sign is what shows that this is no try-out. */
    public void requireNamed(String sign) {
        InputText.require(
                url().isPresent(),
                "No database is named, though " + sign + ". Pass --url or set SLEET_URL, and check its spelling. To use"
                        + " a file on this host, whose values another host would repeat, pass --embedded.");
    }

    /** Connects, does one piece of an operator's work, and disconnects. */
    <T> T withAdmin(Function<IdAdmin, T> work) {
        try (IdDatabase database = open()) {
            return work.apply(IdAdmin.of(database, terminal::noteIfNotable));
        }
    }

    /** Connects to any URL with the account of these options. */
    IdDatabase connectTo(String named) {
        String account = Optional.ofNullable(user)
                .or(() -> variables.secret("SLEET_USER"))
                .map(InputText::trim)
                .orElse(null);
        return IdDatabase.connect(
                named, account, variables.secret("SLEET_PASSWORD").orElse(null));
    }

    private boolean wantsEmbedded() {
        return embedded || variables.isOn("SLEET_EMBEDDED");
    }

    private Path embeddedFile() {
        Path data = variables
                .get("XDG_DATA_HOME")
                .map(Path::of)
                .orElseGet(() ->
                        Path.of(variables.get("HOME").orElse(System.getProperty("user.home")), ".local", "share"));
        return data.resolve("sleet").resolve("ids.db").toAbsolutePath();
    }

    private IdDatabase openEmbedded() {
        Path file = embeddedFile();
        try {
            Files.createDirectories(file.getParent());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        IdDatabase database = IdDatabase.embedded(file);
        try {
            database.migrate();
            return database;
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }
}
