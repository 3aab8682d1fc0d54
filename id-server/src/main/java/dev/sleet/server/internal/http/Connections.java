package dev.sleet.server.internal.http;

import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Bounds the open connections, and the replies that their clients have not read.
 *
 * <p>At a limit, it closes the connection that is most to blame and serves the newcomer. Refusing the newcomer would let
 * a few idle or slow clients lock everybody else out.
 */
final class Connections {
    /** Roughly what a queued reply holds besides its body: its headers, buffers and promises. */
    private static final int REPLY_OVERHEAD_BYTES = 1_024;

    private final Limits limits;
    private final LimitAlarm tooMany;
    private final LimitAlarm tooSlow;

    /** In the order of their last use, so the first has been idle the longest. */
    private final Map<HttpConnection, Client> clients = new LinkedHashMap<>(16, 0.75f, true);

    private long unsentBytes;

    private static final class Client {
        final HttpConnection connection;
        long lastUsedAtNanos = System.nanoTime();
        long unsentBytes;

        Client(HttpConnection connection) {
            this.connection = connection;
        }
    }

    Connections(Limits limits, MeterRegistry registry) {
        this.limits = limits;
        this.tooMany = new LimitAlarm(
                registry,
                "connections",
                "Clients have opened " + limits.connections() + " connections, so the idlest are being closed."
                        + " Make their pools smaller, or run more servers.");
        this.tooSlow = new LimitAlarm(
                registry, "unsent_bytes", "Clients are not reading their replies, so the slowest are being closed.");
    }

    void opened(HttpConnection connection) {
        clients.put(connection, new Client(connection));
        connection.closeHandler(closed -> forget(connection));
        // A client that hangs up is no fault of the server's, and Vert.x would log each one.
        connection.exceptionHandler(broken -> abort(connection));
        if (clients.size() > limits.connections()) {
            tooMany.raise();
            abort(clients.keySet().iterator().next());
        }
    }

    /** Keeps a connection whose call has to wait from passing for an idle one. */
    void markBusy(HttpConnection connection) {
        Client client = clients.get(connection);
        if (client != null) {
            client.lastUsedAtNanos = System.nanoTime();
        }
    }

    /** Counts a reply against the limit until the operating system has taken it. */
    void replied(HttpConnection connection, int bodyBytes, Future<Void> written) {
        Client client = clients.get(connection);
        if (client == null) {
            return;
        }
        long bytes = (long) bodyBytes + REPLY_OVERHEAD_BYTES;
        client.lastUsedAtNanos = System.nanoTime();
        client.unsentBytes += bytes;
        unsentBytes += bytes;
        written.onComplete(sentOrFailed -> release(client, Math.min(bytes, client.unsentBytes)));
        while (unsentBytes > limits.unsentBytes()) {
            tooSlow.raise();
            abort(Collections.max(clients.values(), Comparator.comparingLong(each -> each.unsentBytes)).connection);
        }
    }

    /** Goes by replies and not by bytes, so a client cannot keep a connection by trickling a request. */
    void closeIdle() {
        long nowNanos = System.nanoTime();
        List<Client> idle = clients.values().stream()
                .takeWhile(client ->
                        nowNanos - client.lastUsedAtNanos > limits.idleTime().toNanos())
                .toList();
        idle.forEach(client -> abort(client.connection));
    }

    void abortAll() {
        List.copyOf(clients.keySet()).forEach(this::abort);
    }

    private void abort(HttpConnection connection) {
        forget(connection);
        // Vert.x's own close() first sends what is queued, so it never ends if the client does not read.
        var unused = ((ConnectionBase) connection).channelHandlerContext().close();
    }

    private void forget(HttpConnection connection) {
        Client client = clients.remove(connection);
        if (client != null) {
            release(client, client.unsentBytes);
        }
    }

    private void release(Client client, long bytes) {
        client.unsentBytes -= bytes;
        unsentBytes -= bytes;
    }
}
