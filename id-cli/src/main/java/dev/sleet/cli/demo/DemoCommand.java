package dev.sleet.cli.demo;

import dev.sleet.admin.Figures;
import dev.sleet.cli.command.DatabaseOptions;
import dev.sleet.cli.command.ExitCode;
import dev.sleet.cli.command.ShutdownHook;
import dev.sleet.cli.input.InputText;
import dev.sleet.cli.output.JsonOption;
import dev.sleet.cli.output.Table;
import dev.sleet.cli.output.Terminal;
import dev.sleet.cli.serve.StopSignal;
import dev.sleet.core.DecodedId;
import dev.sleet.core.IdEvent;
import dev.sleet.core.IdGenerator;
import dev.sleet.hybrid.Cause;
import dev.sleet.hybrid.Mode;
import dev.sleet.segment.IdDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = {
            "Watch a generator ride out clock rollbacks, and check every ID.",
            "It takes about 10 s, on a temporary SQLite file. Given a URL, it creates Sleet's tables there if they"
                    + " are missing, and uses the namespace " + Demo.NAMESPACE + ". The machine's clock is not touched."
        },
        footer = {"%nExample:", "  sleet demo --url jdbc:mysql://localhost:3306/scratch --user root"})
public final class DemoCommand implements Callable<Integer>, Demo.Watcher {
    private static final String ROW = "%8s  %-9s  %-16s  %-12s  %-19s  %-12s  %s";

    private static final DateTimeFormatter TIME_OF_DAY =
            DateTimeFormatter.ofPattern("HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

    private static final int DEFAULT_PORT = 8080;

    @Option(names = "--serve", description = "Show the rollbacks on the server's page, until Ctrl-C.")
    private boolean serve;

    @Option(names = "--port", paramLabel = "PORT", description = "The port of the page. Default: " + DEFAULT_PORT + ".")
    private @Nullable Integer port;

    @Mixin
    private final JsonOption json = new JsonOption();

    private final Terminal terminal;
    private final DatabaseOptions database;
    private final List<Demo.Scene> script;
    private final UnaryOperator<IdGenerator> tamper;

    /** A form of the demo, which returns its exit code. */
    private interface Play {
        int on(IdDatabase database) throws InterruptedException;
    }

    public DemoCommand(Terminal terminal, DatabaseOptions database) {
        this(terminal, database, Demo.SCRIPT, UnaryOperator.identity());
    }

    DemoCommand(
            Terminal terminal, DatabaseOptions database, List<Demo.Scene> script, UnaryOperator<IdGenerator> tamper) {
        this.terminal = terminal;
        this.database = database;
        this.script = script;
        this.tamper = tamper;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        InputText.require(serve || port == null, "--port is the port of the page. Add --serve, or leave it out.");
        InputText.require(!serve || !json.isWanted(), "--serve has no result to print as JSON. Leave out --json.");
        if (!serve) {
            return onDatabase(this::playInTerminal);
        }
        try (StopSignal signal = new StopSignal()) {
            ServedDemo demo = new ServedDemo(terminal, signal);
            return onDatabase(opened -> {
                opened.migrate();
                return demo.play(opened, database.url().isEmpty(), Objects.requireNonNullElse(port, DEFAULT_PORT));
            });
        }
    }

    private int onDatabase(Play play) throws IOException, InterruptedException {
        if (database.url().isPresent()) {
            terminal.note(
                    "Using the namespace " + Demo.NAMESPACE + ", and creating Sleet's tables if they are missing.");
            try (IdDatabase named = database.open()) {
                return play.on(named);
            }
        }
        terminal.note("No database is named, so this uses a temporary SQLite file.");
        Path folder = Files.createTempDirectory("sleet-demo");
        try (IdDatabase temporary = IdDatabase.embedded(folder.resolve("demo.db"))) {
            return play.on(temporary);
        } finally {
            try (Stream<Path> files = Files.list(folder)) {
                for (Path file : files.toList()) {
                    Files.deleteIfExists(file);
                }
            }
            Files.delete(folder);
        }
    }

    private int playInTerminal(IdDatabase opened) throws InterruptedException {
        try (ShutdownHook hook = new ShutdownHook(opened)) {
            opened.migrate();
            Demo.Result result = new Demo(json.isWanted() ? new Demo.Watcher() {} : this).play(opened, script, tamper);
            json.print(terminal, result, () -> printVerdict(result));
            return result.broken().isEmpty() ? ExitCode.OK : ExitCode.PROBLEM_FOUND;
        }
    }

    @Override
    public void onScene(int number, Demo.Scene scene) {
        if (number == 1) {
            terminal.print("");
            terminal.print(Demo.THREADS
                    + " threads draw IDs from one generator while its clock goes wrong. Times are in UTC.");
            terminal.print("");
            terminal.print(
                    ROW.formatted("at", "mode", "cause", "clock shows", "sample ID", "ID's time", "ID's source"));
        }
        terminal.print("");
        terminal.print(number + ". " + scene.title());
        terminal.flush();
    }

    @Override
    public void onAlarm(IdEvent alarm) {
        terminal.print("%8s  %s".formatted("alarm", Terminal.escape(alarm.toString())));
    }

    @Override
    public void onSample(Demo.Sample sample) {
        DecodedId parts = sample.decoded();
        terminal.print(ROW.formatted(
                String.format(Locale.ROOT, "%.2f s", sample.at().toMillis() / 1e3),
                sample.mode(),
                sample.cause() == Cause.NONE ? Table.NOTHING : sample.cause(),
                timeOfDay(sample.clock()),
                sample.id(),
                timeOfDay(parts.time()),
                parts.fromSegment() ? "segment lane" : "worker " + parts.worker()));
        terminal.flush();
    }

    private void printVerdict(Demo.Result result) {
        Audit.Counts counts = result.counts();
        terminal.print("");
        if (result.timeline().stream().anyMatch(sample -> sample.mode() == Mode.COASTING)) {
            terminal.print(
                    "COASTING counts on under the lease while a segment is on its way, so that no caller waits.\n");
        }
        terminal.print("Every call was checked:");
        new Table()
                .row(
                        "IDs",
                        Figures.count(counts.ids()) + ", of which " + Figures.count(counts.fromSegments())
                                + " from segments")
                .row("duplicates", Figures.count(counts.duplicates()))
                .row("out of order", Figures.count(counts.outOfOrder()))
                .row("over 10 s off the true time", Figures.count(counts.offTime()))
                .row("failed calls", Figures.count(counts.failedCalls()))
                .row("longest call", Figures.duration(counts.longestCall()))
                .print(terminal, "   ");
        terminal.print("");
        terminal.print(
                result.broken().isEmpty()
                        ? "All four promises held: unique, rising, available and true to time."
                        : "FAILED: " + String.join("; ", result.broken()) + ".");
    }

    private static String timeOfDay(Instant time) {
        return TIME_OF_DAY.format(time);
    }
}
