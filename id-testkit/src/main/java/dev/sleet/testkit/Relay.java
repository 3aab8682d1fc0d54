package dev.sleet.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A TCP relay on loopback that puts network faults between a client and its database. It is thread-safe, and its
 * threads are daemons whose names start with {@code relay-}.
 */
public final class Relay implements AutoCloseable {
    private enum State {
        FORWARDING,
        REFUSING,
        BLACK_HOLE
    }

    private final ServerSocket listener;
    private final Set<RelayLink> links = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable Tripwire> tripwire = new AtomicReference<>();
    private final AtomicInteger drops = new AtomicInteger();
    private final AtomicInteger roundTrips = new AtomicInteger();
    private volatile InetSocketAddress target;
    private volatile State state = State.FORWARDING;
    private volatile Duration roundTrip = Duration.ZERO;

    private Relay(ServerSocket listener, InetSocketAddress target) {
        this.listener = listener;
        this.target = target;
    }

    /** Starts a relay on a free port. {@link TestDatabase#relay()} does so for a database. */
    public static Relay to(String host, int port) {
        try {
            ServerSocket listener = new ServerSocket(0, 1024, InetAddress.getLoopbackAddress());
            Relay relay = new Relay(listener, new InetSocketAddress(host, port));
            startDaemon("accept", relay::acceptUntilClosed);
            return relay;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the loopback port that clients connect to. */
    public int port() {
        return listener.getLocalPort();
    }

    /** Adds this much to every round trip, half in each direction. Logging in takes several round trips. */
    public void delay(Duration perRoundTrip) {
        roundTrip = perRoundTrip;
    }

    /** Closes the connections that are open now. */
    public synchronized void cut() {
        links.forEach(RelayLink::close);
    }

    /** Acts as a server that is down: closes open connections, and each new one at once. */
    public synchronized void refuse() {
        state = State.REFUSING;
        cut();
    }

    /**
     * Accepts connections and never answers, on open connections too. One that was opened or used meanwhile stays
     * silent even after {@link #restore()}, so only the client's own timeout frees it.
     */
    public synchronized void blackHole() {
        state = State.BLACK_HOLE;
    }

    /** Ends every fault: the delay, refusal, the black hole, and a drop that has not happened yet. */
    public synchronized void restore() {
        state = State.FORWARDING;
        roundTrip = Duration.ZERO;
        tripwire.set(null);
    }

    /** Sends new connections elsewhere, as when an address moves. Open ones stay where they are. */
    public void retarget(String host, int port) {
        target = new InetSocketAddress(host, port);
    }

    /** Drops, once, the next connection whose client sends these words, in any case. The server never sees them. */
    public void dropBefore(String words) {
        tripwire.set(Tripwire.on(words, /* delivers= */ false));
    }

    /** As {@link #dropBefore}, but the server acts on the words, and the connection is dropped in place of its reply. */
    public void dropAfter(String words) {
        tripwire.set(Tripwire.on(words, /* delivers= */ true));
    }

    /** Returns how often {@link #dropBefore} and {@link #dropAfter} have met their words. */
    public int drops() {
        return drops.get();
    }

    /** Returns how often a client has sent something after its server's last reply. */
    public int roundTrips() {
        return roundTrips.get();
    }

    /** Returns the number of clients that are connected. */
    public int openConnections() {
        return links.size();
    }

    @Override
    public void close() {
        refuse();
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean isBlackHole() {
        return state == State.BLACK_HOLE;
    }

    Duration oneWayDelay() {
        return roundTrip.dividedBy(2);
    }

    /** Returns and disarms the tripwire, if this packet is the first to match it. */
    @Nullable
    Tripwire trip(byte[] packet, int length) {
        Tripwire armed = tripwire.get();
        if (armed == null || !armed.matches(packet, length) || !tripwire.compareAndSet(armed, null)) {
            return null;
        }
        drops.incrementAndGet();
        return armed;
    }

    void countRoundTrip() {
        roundTrips.incrementAndGet();
    }

    void forget(RelayLink link) {
        links.remove(link);
    }

    static void startDaemon(String job, Runnable task) {
        Thread thread = new Thread(task, "relay-" + job);
        thread.setDaemon(true);
        thread.start();
    }

    private void acceptUntilClosed() {
        try {
            while (true) {
                admit(listener.accept());
            }
        } catch (IOException e) {
            if (!listener.isClosed()) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** Shares a lock with {@link #refuse()}, so that no connection slips in as it cuts the others. */
    private synchronized void admit(Socket client) throws IOException {
        if (state == State.REFUSING) {
            client.close();
            return;
        }
        RelayLink link = new RelayLink(this, client, target);
        links.add(link);
        link.start();
    }
}
