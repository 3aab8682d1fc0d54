package dev.sleet.cli.command;

import dev.sleet.admin.DatabaseSettings;
import dev.sleet.admin.Figures;
import dev.sleet.cli.input.InputText;
import dev.sleet.cli.output.JsonOption;
import dev.sleet.cli.output.Table;
import dev.sleet.cli.output.Terminal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "configure",
        description = {
            "Set the region, the longest loss that a failover may cause, or the failover guard's switch.",
            "These hold for the whole database, and running processes read them at their next grant. With no option, it"
                    + " shows them."
        },
        footer = {"%nExample:", "  sleet configure --max-lost-time 5m"})
public final class ConfigureCommand implements Runnable {
    @Option(
            names = "--guard",
            paramLabel = "on|off",
            description = "Switch it off only if the database never loses a commit.")
    private @Nullable Switch guard;

    @Option(
            names = "--max-lost-time",
            paramLabel = "TIME",
            description = "How far a replica may be behind, from 1s to 1h.")
    private @Nullable Duration maxLostTime;

    @Option(
            names = "--region",
            paramLabel = "INDEX",
            description = "This database's region, from 0. It is set once, for good.")
    private @Nullable Integer region;

    @Option(names = "--regions", paramLabel = "N", description = "How many regions there can ever be: a power of two.")
    private @Nullable Integer regions;

    @Option(names = "--yes", description = "Confirm the region.")
    private boolean confirmed;

    @Mixin
    private final JsonOption json = new JsonOption();

    private final Terminal terminal;
    private final DatabaseOptions database;

    enum Switch {
        ON,
        OFF
    }

    public ConfigureCommand(Terminal terminal, DatabaseOptions database) {
        this.terminal = terminal;
        this.database = database;
    }

    @Override
    public void run() {
        InputText.require(
                (region == null) == (regions == null),
                "--region and --regions go together, as in --region 0 --regions 2.");
        DatabaseSettings settings = database.withAdmin(admin -> admin.configure(this::change));
        json.print(
                terminal,
                settings,
                () -> new Table()
                        .row("failover guard", settings.guardEnabled() ? "on" : "off")
                        .row("max lost time", Figures.duration(settings.maxLostTime()))
                        .row(
                                "region",
                                settings.regionCount() == 1
                                        ? Table.NOTHING
                                        : settings.region() + " of " + settings.regionCount())
                        .print(terminal, ""));
    }

    private DatabaseSettings change(DatabaseSettings stored) {
        DatabaseSettings wanted = stored;
        if (guard != null) {
            wanted = wanted.withGuardEnabled(guard == Switch.ON);
        }
        if (maxLostTime != null) {
            wanted = wanted.withMaxLostTime(maxLostTime);
        }
        if (region != null && regions != null) {
            wanted = wanted.withRegion(region, regions);
            InputText.require(
                    confirmed || stored.regionCount() > 1,
                    "A region can never be changed. Read \"Regions\" in"
                            + " docs/production.md, and add --yes. Nothing was changed.");
        }
        return wanted;
    }
}
