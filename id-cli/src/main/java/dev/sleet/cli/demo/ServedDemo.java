package dev.sleet.cli.demo;

import dev.sleet.admin.Figures;
import dev.sleet.cli.command.ExitCode;
import dev.sleet.cli.output.Terminal;
import dev.sleet.cli.serve.StopSignal;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.server.IdServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Rolls a served generator's clock back again and again, slowly enough to watch on the page, until it is stopped. */
final class ServedDemo {
    /** A generator is slow to return after a relapse within a minute, so the last scene lasts longer than that. */
    private static final List<Scene> SCRIPT = List.of(
            new Scene("All is well. IDs come from memory, under a leased worker ID.", Duration.ZERO, 10),
            new Scene(
                    "The clock jumps back 8 s. IDs come from segments until it has caught up.",
                    Duration.ofSeconds(8),
                    15),
            new Scene("Someone puts the clock right.", Duration.ZERO, 10),
            new Scene("The clock jumps back an hour. Segments keep the true time.", Duration.ofHours(1), 15),
            new Scene("Someone puts the clock right, and snowflake IDs return.", Duration.ZERO, 55));

    private static final Duration TICK = Duration.ofMillis(20);

    /** So that the page has keys to show. */
    private static final Map<String, Integer> IDS_PER_TICK_BY_KEY = Map.of("order", 6, "payment", 4, "shipment", 1);

    private final Terminal terminal;
    private final StopSignal signal;

    private volatile Duration clockLag = Duration.ZERO;
    private long idsDrawn;
    private long lastId;
    private long outOfOrder;

    private record Scene(String title, Duration clockLag, int seconds) {}

    ServedDemo(Terminal terminal, StopSignal signal) {
        this.terminal = terminal;
        this.signal = signal;
    }

    /** @param isTemporary whether the database is the demo's own, in which it may create keys */
    int play(IdDatabase database, boolean isTemporary, int port) throws InterruptedException {
        IdServer.Builder builder = IdServer.builder()
                .port(port)
                .notice("This is a demo. Its clock faults are staged, and the machine's clock is not touched.");
        HybridIdGenerator ids = HybridIdGenerator.builder(database)
                .namespace(Demo.NAMESPACE)
                .clock(() -> Instant.now().minus(clockLag))
                // Each renewal measures the skew, so the page follows the clock closely.
                .renewEvery(Duration.ofSeconds(1))
                .listener(builder.listener())
                .build();
        SegmentAllocator keys =
                SegmentAllocator.builder(database).listener(builder.listener()).build();
        Map<String, Integer> demand = isTemporary ? IDS_PER_TICK_BY_KEY : Map.of();
        demand.keySet().forEach(key -> keys.createKey(key, 1));
        keys.warm(demand.keySet().toArray(String[]::new));

        try (IdServer server = builder.start(database, ids, keys)) {
            say("Open " + server.uri() + " and watch the clock go wrong. Ctrl-C ends the demo.\n");
            Runnable tick = () -> {
                check(ids.nextId());
                demand.forEach((key, count) -> keys.generator(key).nextIds(count));
            };
            int scene = 0;
            while (playScene(SCRIPT.get(scene), tick)) {
                scene = (scene + 1) % SCRIPT.size();
            }
        }
        say("\nOf " + Figures.count(idsDrawn) + " IDs, " + Figures.count(outOfOrder)
                + " repeated or fell out of order.");
        return outOfOrder == 0 ? ExitCode.OK : ExitCode.PROBLEM_FOUND;
    }

    /** Returns false if the demo was stopped. */
    private boolean playScene(Scene scene, Runnable tick) throws InterruptedException {
        say(scene.title());
        clockLag = scene.clockLag();
        for (long left = Duration.ofSeconds(scene.seconds()).dividedBy(TICK); left > 0; left--) {
            tick.run();
            if (signal.await(TICK)) {
                return false;
            }
        }
        return true;
    }

    private void check(long id) {
        idsDrawn++;
        if (id <= lastId) {
            outOfOrder++;
        }
        lastId = id;
    }

    private void say(String line) {
        terminal.print(line);
        terminal.flush();
    }
}
