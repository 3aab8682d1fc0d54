package dev.sleet.cli.command;

import dev.sleet.admin.IdAdmin;
import dev.sleet.cli.input.InputText;
import dev.sleet.cli.output.Terminal;
import dev.sleet.segment.IdDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that name a database. They may stand before or after a command's name. */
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
            description = "The account. Default: SLEET_USER. Its password is read from SLEET_PASSWORD.")
    private @Nullable String user;

    private final Terminal terminal;

    public DatabaseOptions(Terminal terminal) {
        this.terminal = terminal;
    }

    public boolean isNamedByArgument() {
        return url != null;
    }

    public Optional<String> url() {
        return Optional.ofNullable(url).or(() -> terminal.variable("SLEET_URL")).map(InputText::trim);
    }

    /** Connects, or throws {@link IllegalArgumentException} if no database is named. */
    public IdDatabase open() {
        return connectTo(url().orElseThrow(() -> new IllegalArgumentException(
                "No database is named. Pass --url or set SLEET_URL, as in jdbc:mysql://host:3306/name.")));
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
                .or(() -> terminal.variable("SLEET_USER"))
                .map(InputText::trim)
                .orElse(null);
        return IdDatabase.connect(
                named, account, terminal.variable("SLEET_PASSWORD").orElse(null));
    }

    /** Connects to the named database. If none is named, it opens and migrates the user's embedded file, and says so. */
    public IdDatabase openOrEmbedded() throws IOException {
        if (url().isPresent()) {
            return open();
        }
        Path data = terminal.variable("XDG_DATA_HOME")
                .map(Path::of)
                .orElseGet(() ->
                        Path.of(terminal.variable("HOME").orElse(System.getProperty("user.home")), ".local", "share"));
        Path file =
                Files.createDirectories(data.resolve("sleet")).resolve("ids.db").toAbsolutePath();
        terminal.note("No database is named, so this uses the embedded file jdbc:sqlite:" + file);
        IdDatabase embedded = IdDatabase.embedded(file);
        try {
            embedded.migrate();
            return embedded;
        } catch (RuntimeException e) {
            embedded.close();
            throw e;
        }
    }
}
