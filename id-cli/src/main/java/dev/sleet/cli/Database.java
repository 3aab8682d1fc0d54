package dev.sleet.cli;

import dev.sleet.core.internal.UserText;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.internal.runtime.Backend;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that name a database. They may stand before or after a command's name. */
final class Database {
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

    Database(Terminal terminal) {
        this.terminal = terminal;
    }

    boolean isNamedByArgument() {
        return url != null;
    }

    Optional<String> url() {
        return Optional.ofNullable(url).or(() -> terminal.variable("SLEET_URL")).map(UserText::trim);
    }

    Backend open() {
        String named = url().orElseThrow(() -> new IllegalArgumentException(
                "No database is named. Pass --url or set SLEET_URL, as in jdbc:mysql://host:3306/name."));
        String account = Optional.ofNullable(user)
                .or(() -> terminal.variable("SLEET_USER"))
                .map(UserText::trim)
                .orElse(null);
        return Backend.of(IdDatabase.connect(
                named, account, terminal.variable("SLEET_PASSWORD").orElse(null)));
    }
}
