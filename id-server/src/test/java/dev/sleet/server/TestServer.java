package dev.sleet.server;

import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.testkit.SteppedClock;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** A server on a free loopback port, with a client for it. It closes its database too. */
public final class TestServer implements AutoCloseable {
    /** Long enough that a busy machine fails no test. */
    static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final HttpClient CLIENT = HttpClient.newHttpClient();

    final SteppedClock clock = new SteppedClock();
    final IdDatabase db;
    final HybridIdGenerator ids;
    final SegmentAllocator keys;
    final IdServer server;

    TestServer(
            IdDatabase db,
            IdServer.Builder builder,
            UnaryOperator<HybridIdGenerator.Builder> generator,
            UnaryOperator<SegmentAllocator.Builder> allocator) {
        this.db = db;
        db.migrate();
        this.ids = generator
                .apply(HybridIdGenerator.builder(db).clock(clock).listener(builder.listener()))
                .build();
        this.keys = allocator
                .apply(SegmentAllocator.builder(db).callTimeout(PATIENCE).listener(builder.listener()))
                .build();
        this.server = builder.port(0).start(db, ids, keys);
    }

    /** Returns a server on the in-memory database, with the key "order" and the number "ticket". */
    public static TestServer inMemory(IdServer.Builder builder) {
        IdDatabase db = IdDatabase.inMemory();
        SegmentAllocator other =
                SegmentAllocator.builder(db).callTimeout(PATIENCE).build();
        other.createKey("order", 1);
        builder.numbers("ticket", other.numbers("ticket", "T\"{n:4}", ZoneOffset.UTC));
        return new TestServer(db, builder, generator -> generator, allocator -> allocator);
    }

    public HttpResponse<String> get(String path, String... headers) {
        return send("GET", path, "", headers).join();
    }

    public HttpResponse<String> post(String path, String... headers) {
        return send("POST", path, "", headers).join();
    }

    JsonObject status() {
        return new JsonObject(get("/v1/status").body());
    }

    /** Returns the value of the first series whose line contains the text. */
    double meter(String text) {
        String line = get("/metrics")
                .body()
                .lines()
                .filter(each -> !each.startsWith("#") && each.contains(text))
                .findFirst()
                .orElseThrow();
        return Double.parseDouble(line.substring(line.lastIndexOf(' ')));
    }

    CompletableFuture<HttpResponse<String>> send(String method, String path, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(server.uri().resolve(path))
                .timeout(PATIENCE)
                .method(method, body.isEmpty() ? BodyPublishers.noBody() : BodyPublishers.ofString(body));
        if (headers.length > 0) {
            request.headers(headers);
        }
        return CLIENT.sendAsync(request.build(), BodyHandlers.ofString());
    }

    /** Opens a connection for what a well-behaved client would not send. */
    Socket connect() throws IOException {
        Socket socket = new Socket(server.uri().getHost(), server.uri().getPort());
        socket.setSoTimeout((int) PATIENCE.toMillis());
        return socket;
    }

    /** Sends a request, and returns all that arrives until the server closes the connection. */
    String exchange(String request) throws IOException {
        try (Socket socket = connect()) {
            socket.getOutputStream().write(request.getBytes(StandardCharsets.US_ASCII));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    @Override
    public void close() {
        server.close();
        db.close();
    }
}
