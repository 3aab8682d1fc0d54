package dev.sleet.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One client's connection through a {@link Relay}, with a thread for each direction. */
final class RelayLink {
    private static final int CONNECT_TIMEOUT_MILLIS = 5_000;
    private static final int BUFFER_BYTES = 16_384;

    private final Relay relay;
    private final Socket client;
    private final Socket server = new Socket();
    private final InetSocketAddress target;
    private final AtomicReference<@Nullable Socket> lastReceiver = new AtomicReference<>();

    /** Never cleared: a stream that has lost bytes cannot resume. */
    private volatile boolean silent;

    private volatile boolean dropAtReply;

    RelayLink(Relay relay, Socket client, InetSocketAddress target) {
        this.relay = relay;
        this.client = client;
        this.target = target;
        this.silent = relay.isBlackHole();
    }

    void start() {
        Relay.startDaemon("requests", this::carryRequests);
    }

    void close() {
        relay.forget(this);
        try (client;
                server) {
            silent = true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void carryRequests() {
        try {
            if (!silent) {
                client.setTcpNoDelay(true);
                server.setTcpNoDelay(true);
                server.connect(target, CONNECT_TIMEOUT_MILLIS);
                Relay.startDaemon("replies", this::carryReplies);
            }
            InputStream requests = client.getInputStream();
            byte[] packet = new byte[BUFFER_BYTES];
            for (int length = requests.read(packet); length >= 0; length = requests.read(packet)) {
                if (staysSilent()) {
                    continue;
                }
                Tripwire tripped = relay.trip(packet, length);
                if (tripped != null) {
                    if (!tripped.delivers()) {
                        return;
                    }
                    dropAtReply = true;
                }
                deliver(server, packet, length);
            }
        } catch (IOException | InterruptedException ended) {
            // However one end fails, the other learns of it when its socket closes.
        } finally {
            close();
        }
    }

    private void carryReplies() {
        try {
            InputStream replies = server.getInputStream();
            byte[] packet = new byte[BUFFER_BYTES];
            for (int length = replies.read(packet); length >= 0 && !dropAtReply; length = replies.read(packet)) {
                if (!staysSilent()) {
                    deliver(client, packet, length);
                }
            }
        } catch (IOException | InterruptedException ended) {
            // However one end fails, the other learns of it when its socket closes.
        } finally {
            // A black hole hides the server's hanging up too.
            if (!staysSilent()) {
                close();
            }
        }
    }

    private boolean staysSilent() {
        if (relay.isBlackHole()) {
            silent = true;
        }
        return silent;
    }

    /** Waits only when the direction changes, so that a message in several packets is delayed once. */
    private void deliver(Socket receiver, byte[] packet, int length) throws IOException, InterruptedException {
        if (!receiver.equals(lastReceiver.getAndSet(receiver))) {
            if (receiver.equals(server)) {
                relay.countRoundTrip();
            }
            TimeUnit.NANOSECONDS.sleep(relay.oneWayDelay().toNanos());
        }
        receiver.getOutputStream().write(packet, 0, length);
    }
}
