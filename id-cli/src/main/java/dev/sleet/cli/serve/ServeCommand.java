package dev.sleet.cli.serve;

import dev.sleet.cli.command.DatabaseOptions;
import dev.sleet.cli.command.ExitCode;
import dev.sleet.cli.command.GeneratorOptions;
import dev.sleet.cli.input.InputText;
import dev.sleet.cli.output.Terminal;
import dev.sleet.core.IdListener;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.server.IdServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = {
            "Serve IDs over HTTP, with a page that shows the fleet.",
            "With no URL, they come from the same embedded file as those of `next`. If SLEET_TOKEN is set, all routes"
                    + " but the health routes demand it as a bearer token."
        },
        footer = {"%nExample:", "  sleet serve --port 8080 --number order=ORD{date:yyyyMMdd}-{n:6}"})
public final class ServeCommand implements Callable<Integer> {
    @Option(names = "--port", paramLabel = "PORT", description = "The port, or 0 for any free one. Default: 8080.")
    private int port = 8080;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "The address to listen on. Any other needs SLEET_TOKEN or --no-token. Default: 127.0.0.1.")
    private String bind = "127.0.0.1";

    @Option(names = "--no-token", description = "Let everybody in who can reach the address, as Leaf does.")
    private boolean noToken;

    @Option(names = "--leaf-alloc", description = "Take the keys from Leaf's table leaf_alloc.")
    private boolean leafAlloc;

    @Option(
            names = "--must-exceed",
            paramLabel = "ID",
            description = "Refuse to start unless new snowflake IDs are above this one, such as Leaf's last.")
    private long mustExceed;

    @Option(
            names = "--drain",
            paramLabel = "TIME",
            description = "How long to serve on after SIGTERM, while unready. Default: 2s.")
    private Duration drainTime = Duration.ofSeconds(2);

    @Mixin
    private final GeneratorOptions generator = new GeneratorOptions();

    @Mixin
    private final NumberOptions numbers = new NumberOptions();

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
    public Integer call() throws IOException, InterruptedException {
        IdServer.Builder builder = serverBuilder();
        IdListener listener = builder.listener();
        // Closing the database closes the allocators and the generator on it, which releases the lease.
        try (StopSignal signal = new StopSignal();
                IdDatabase db = database.openOrEmbedded()) {
            SegmentAllocator keys = SegmentAllocator.builder(db)
                    .leafAlloc(leafAlloc)
                    .listener(listener)
                    .build();
            // Leaf's table has no room for the periods of numbers, so those always use Sleet's own.
            numbers.addTo(
                    builder,
                    leafAlloc && !numbers.isEmpty()
                            ? SegmentAllocator.builder(db).listener(listener).build()
                            : keys);
            HybridIdGenerator ids = generator
                    .builderOn(db, terminal)
                    .mustExceed(mustExceed)
                    .listener(listener)
                    .build();
            try (IdServer server = builder.start(db, ids, keys)) {
                terminal.print("Serving on " + server.uri());
                terminal.flush();
                terminal.note("Open that address for the page. For an ID: curl -X POST " + server.uri() + "v1/ids");
                signal.await();
                terminal.note("Stopping.");
            }
        }
        return ExitCode.OK;
    }

    /** Checks what it can before the database is touched. */
    private IdServer.Builder serverBuilder() {
        InetAddress address = address();
        Optional<String> token = terminal.variable("SLEET_TOKEN").map(InputText::trim);
        InputText.require(
                token.isEmpty() || !noToken, "SLEET_TOKEN is set, and --no-token is given. Leave one of them out.");
        InputText.require(
                address.isLoopbackAddress() || token.isPresent() || noToken,
                "Other hosts can reach " + address.getHostAddress() + ", so it needs a token. Set SLEET_TOKEN, or pass"
                        + " --no-token if your clients cannot send one.");
        InputText.require(
                !leafAlloc || database.url().isPresent(),
                "--leaf-alloc needs Leaf's database. Pass --url or set SLEET_URL.");
        IdServer.Builder builder = IdServer.builder().bind(address).port(port).drainTime(drainTime);
        token.ifPresent(builder::token);
        return noToken ? builder.withoutToken() : builder;
    }

    private InetAddress address() {
        try {
            return InetAddress.getByName(InputText.trim(bind));
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException(
                    "--bind " + InputText.quote(bind) + " is not an address. Give one with no port, such as 0.0.0.0.",
                    e);
        }
    }
}
