package dev.sleet.cli.serve;

import dev.sleet.cli.command.DatabaseOptions;
import dev.sleet.cli.command.ExitCode;
import dev.sleet.cli.command.GeneratorOptions;
import dev.sleet.cli.input.InputText;
import dev.sleet.cli.output.Terminal;
import dev.sleet.core.ExhaustedException;
import dev.sleet.core.IdListener;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.NumberGenerator;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.server.IdServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "serve",
        description = {
            "Serve IDs over HTTP, with a page that shows the fleet.",
            "Each option can come from a variable, as --warm-keys does from SLEET_WARM_KEYS; the option wins."
                    + " SLEET_TOKEN is a bearer token with every right, and SLEET_SECRET is the secret of scrambled"
                    + " numbers. Add _FILE to either name, or to SLEET_PASSWORD or SLEET_URL, to read it from a file.",
            "With no URL, a try-out uses the embedded file. With a user, a password, a token or a --bind beyond"
                    + " loopback, that takes --embedded."
        },
        footer = {"%nExample:", "  sleet serve --port 8080 --number order=ORD{date:yyyyMMdd}-{n:6}"})
public final class ServeCommand implements Callable<Integer> {
    @Option(names = "--leaf-alloc", description = "Take the keys from Leaf's table leaf_alloc.")
    private boolean leafAlloc;

    @Option(
            names = "--warm-keys",
            paramLabel = "KEY",
            split = ",",
            description = "Load these keys before turning ready. An unknown one stops the start.")
    private List<String> warmKeys = new ArrayList<>();

    @Option(
            names = "--must-exceed",
            paramLabel = "ID",
            description = "Refuse to start unless new snowflake IDs are above this one, such as Leaf's last.")
    private long mustExceed;

    @Mixin
    private final ListenOptions listen = new ListenOptions();

    @Mixin
    private final GeneratorOptions generator = new GeneratorOptions();

    @Mixin
    private final NumberOptions numbers = new NumberOptions();

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    private CommandSpec command;

    private final Terminal terminal;
    private final DatabaseOptions database;

    public ServeCommand(Terminal terminal, DatabaseOptions database) {
        this.terminal = terminal;
        this.database = database;
    }

    /** Turns on the log that a server needs and other commands do not. Call it before anything logs. */
    public static void turnOnLog() {
        Map.of(
                        "log.dev.sleet", "info",
                        "log.io.vertx", "warn",
                        "showDateTime", "true",
                        "dateTimeFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
                        "showThreadName", "false")
                .forEach((name, value) -> System.getProperties().putIfAbsent("org.slf4j.simpleLogger." + name, value));
    }

    @Override
    public Integer call() throws InterruptedException {
        OptionVariables.applyTo(command, terminal.variables());
        IdServer.Builder builder = listen.builder(terminal.variables(), database);
        database.checkNamedUnlessTryOut();
        InputText.require(
                !leafAlloc || database.url().isPresent(),
                "--leaf-alloc needs Leaf's database. Pass --url or set SLEET_URL.");
        numbers.check(terminal.variables());
        try (StopSignal signal = new StopSignal();
                IdServer server = builder.listen()) {
            terminal.note("Listening on " + server.uri());
            DatabaseWait wait = new DatabaseWait(terminal, signal);
            // The server drains first. Closing the database then closes all that is on it, and releases the lease.
            try (IdDatabase db = wait.get(database::openOrEmbedded);
                    server) {
                serve(server, db, builder.listener(), wait);
                terminal.print("Serving on " + server.uri());
                terminal.flush();
                terminal.note("Open that address for the page. For an ID: curl -X POST " + server.uri() + "v1/ids");
                signal.await();
                terminal.note("Stopping.");
            }
        } catch (CancellationException signalled) {
            terminal.note("Stopped while waiting for the database.");
        }
        return ExitCode.OK;
    }

    private void serve(IdServer server, IdDatabase db, IdListener listener, DatabaseWait wait)
            throws InterruptedException {
        SegmentAllocator.Builder allocator =
                numbers.allocatorOn(db, terminal.variables()).listener(listener);
        SegmentAllocator keys = wait.get(allocator.leafAlloc(leafAlloc)::build);
        // Leaf's table has no room for the periods of numbers, so those always use Sleet's own.
        Map<String, NumberGenerator> byName =
                numbers.declareOn(leafAlloc && !numbers.isEmpty() ? wait.get(allocator.leafAlloc(false)::build) : keys);
        wait.run(() -> warmKeys(keys));
        for (NumberGenerator number : byName.values()) {
            wait.run(() -> warm(number::warm));
        }
        HybridIdGenerator.Builder ids = wait.get(() -> generator.builderOn(db, terminal));
        server.serve(db, wait.get(ids.mustExceed(mustExceed).listener(listener)::build), keys, byName);
    }

    private void warmKeys(SegmentAllocator keys) {
        List<String> names = warmKeys.stream()
                .map(InputText::trim)
                .filter(key -> !key.isEmpty())
                .toList();
        try {
            keys.warm(names.toArray(String[]::new));
        } catch (ExhaustedException e) {
            // That is only the first failure, and may hide an unknown key.
            names.forEach(name -> warm(() -> keys.warm(name)));
        }
    }

    /** One counter that is used up must not keep a restarted server from serving all the others. */
    private void warm(Runnable load) {
        try {
            load.run();
        } catch (ExhaustedException e) {
            terminal.note(String.valueOf(e.getMessage()));
        }
    }
}
