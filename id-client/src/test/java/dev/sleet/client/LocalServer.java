package dev.sleet.client;

import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.server.IdServer;
import dev.sleet.testkit.Relay;
import java.time.Duration;
import java.time.ZoneOffset;

/** A real server in this JVM, behind a relay. It has the key "parcel" and the number "order". */
final class LocalServer implements AutoCloseable {
    /** Long enough that a busy machine fails no test. */
    static final Duration PATIENCE = Duration.ofSeconds(60);

    static final String TOKEN = "a-token-for-the-tests";

    final HybridIdGenerator ids;
    final SegmentAllocator keys;
    final Relay relay;

    private final IdServer server;

    LocalServer(IdDatabase db) {
        this(db, IdServer.builder().token(TOKEN));
    }

    LocalServer(IdDatabase db, IdServer.Builder builder) {
        ids = HybridIdGenerator.builder(db).build();
        keys = SegmentAllocator.builder(db).callTimeout(PATIENCE).build();
        keys.createKey("parcel", 1);
        server = builder.port(0)
                .numbers("order", keys.numbers("order", "单\"{n:6}", ZoneOffset.UTC))
                .start(db, ids, keys);
        relay = Relay.to(server.uri().getHost(), server.uri().getPort());
    }

    String address() {
        return "http://127.0.0.1:" + relay.port();
    }

    SleetClient.Builder client() {
        return SleetClient.builder(address()).token(TOKEN).timeout(PATIENCE);
    }

    @Override
    public void close() {
        relay.close();
        server.close();
    }
}
