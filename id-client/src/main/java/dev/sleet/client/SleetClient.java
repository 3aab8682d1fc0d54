package dev.sleet.client;

import java.io.UnsupportedEncodingException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Draws IDs, values of keys and numbers from servers that share one database. Build one for the process, and share it
 * among threads.
 *
 * <p>IDs and keys come from buffers, which are refilled in the background and hold 30 to 45 s of recent demand, for up
 * to 10,000 values a second. Nothing is requested before the first call. A call that gives no value throws {@link
 * SleetClientException}.
 *
 * <p><b>Order.</b> No value repeats. A later call gets a larger value, on any thread, for as long as one server process
 * answers. When another takes over, as it may on each request behind a load balancer, values can step back.
 */
public final class SleetClient implements AutoCloseable {
    private static final int LONGEST_NAME = 128;

    private final Threads threads = new Threads();
    private final Map<String, Buffer> keys = new ConcurrentHashMap<>();
    private final Queue<String> keysByAge = new ArrayDeque<>();
    private final int mostBufferedKeys;
    private final Duration timeout;
    private final Servers servers;
    private final Buffer ids;

    private SleetClient(Builder builder) {
        mostBufferedKeys = builder.mostBufferedKeys;
        timeout = builder.timeout;
        servers = new Servers(builder.addresses, new Http(builder.token, builder.tls, threads), timeout);
        ids = new Buffer(
                "IDs",
                /* expires= */ true,
                count -> servers.runs("/v1/runs", count),
                threads::scheduleForIds,
                System::nanoTime,
                timeout);
    }

    /**
     * Returns a builder for a client of these servers. The client starts with the first, and stays with a server until a
     * request to it fails.
     *
     * @param addresses such as {@code http://ids-a:8080} or {@code https://gateway/sleet}
     * @throws IllegalArgumentException if there is none, or one is not of that form
     */
    public static Builder builder(String... addresses) {
        return new Builder(addresses);
    }

    /** Returns a snowflake ID. Its time is under 10 s old while a server answers, and may be older in an outage. */
    public long nextId() {
        return ids.next();
    }

    /**
     * Returns a key, which {@code sleet key create} has made. The name goes to the server as it is, because Leaf's tags
     * differ by case, so each spelling has its own buffer. Beyond 50,000 names, the oldest buffer becomes a gap.
     */
    public Key key(String name) {
        if (!keys.containsKey(Objects.requireNonNull(name, "name"))) {
            requireName(name);
        }
        return () -> bufferOf(name).next();
    }

    /** Returns the numbers that the server's {@code --number} gives this name. */
    public Numbers number(String name) {
        requireName(name);
        String path = "/v1/numbers/" + encode(name);
        return () -> servers.number(path);
    }

    /** Ends the client's threads, and fails the calls that wait. What was buffered becomes a gap. */
    @Override
    public void close() {
        synchronized (keysByAge) {
            ids.close();
            keys.values().forEach(Buffer::close);
            threads.close();
        }
    }

    private Buffer bufferOf(String key) {
        Buffer buffer = keys.get(key);
        if (buffer != null) {
            return buffer;
        }
        synchronized (keysByAge) {
            if (threads.isClosed()) {
                throw SleetClientException.closed();
            }
            if (keys.size() == mostBufferedKeys && !keys.containsKey(key)) {
                keys.remove(keysByAge.remove());
            }
            return keys.computeIfAbsent(key, this::newBuffer);
        }
    }

    private Buffer newBuffer(String key) {
        String path = "/v1/keys/" + encode(key) + "/runs";
        keysByAge.add(key);
        return new Buffer(
                "values of the key " + encode(key),
                /* expires= */ false,
                count -> servers.runs(path, count),
                threads::scheduleForKeys,
                System::nanoTime,
                timeout);
    }

    private static void requireName(String name) {
        int length = Objects.requireNonNull(name, "name").trim().length();
        // In an address, these two would lead to another route.
        if (length == 0 || length > LONGEST_NAME || name.equals(".") || name.equals("..")) {
            throw new IllegalArgumentException(
                    "The name of a key or a number must be 1 to 128 characters, and neither \".\" nor \"..\".");
        }
    }

    private static String encode(String name) {
        try {
            return URLEncoder.encode(name, "UTF-8").replace("+", "%20");
        } catch (UnsupportedEncodingException e) {
            throw new AssertionError(e);
        }
    }

    /** A named counter: 1, 2, 3, with gaps. */
    public interface Key {
        /** Returns the next value, from memory unless the buffer is empty. */
        long nextId();
    }

    /** Readable numbers, such as {@code ORD20261225-000001}. */
    public interface Numbers {
        /** Returns the next number. Each is one request, because a buffered number would carry an old date. */
        String next();
    }

    /** Collects the settings of one client. One that is out of range throws {@link IllegalArgumentException}. */
    public static final class Builder {
        private final List<String> addresses = new ArrayList<>();
        private @Nullable Supplier<String> token;
        private @Nullable SSLSocketFactory tls;
        private Duration timeout = Duration.ofSeconds(5);
        private int mostBufferedKeys = 50_000;

        private Builder(String... addresses) {
            if (addresses.length == 0) {
                throw new IllegalArgumentException("Give the address of a server, such as http://ids-a:8080.");
            }
            for (int i = 0; i < addresses.length; i++) {
                this.addresses.add(Http.baseAddress(addresses[i], i + 1));
            }
        }

        /** Sets the bearer token: none unless set. Surrounding space does not matter. */
        public Builder token(String token) {
            String plain = Http.plainToken(token);
            this.token = () -> plain;
            return this;
        }

        /** Sets where the token comes from, so that it can rotate. It is asked before each request, on any thread. */
        public Builder token(Supplier<String> token) {
            this.token = Objects.requireNonNull(token, "token");
            return this;
        }

        /** Sets whom to trust at {@code https} addresses: the JVM's trust store unless set. */
        public Builder sslContext(SSLContext context) {
            if (!addresses.stream().allMatch(address -> address.startsWith("https:"))) {
                throw new IllegalArgumentException("With sslContext(), every address must start with https://.");
            }
            this.tls = context.getSocketFactory();
            return this;
        }

        /**
         * Sets how long a call waits for a value, from 1 ms to 10 minutes: 5 s unless set. One server has a third of that
         * time to answer, but at least 2 s, before the next is asked.
         */
        public Builder timeout(Duration timeout) {
            if (timeout.compareTo(Duration.ofMillis(1)) < 0 || timeout.compareTo(Duration.ofMinutes(10)) > 0) {
                throw new IllegalArgumentException("timeout=" + timeout + " must be between 1 ms and 10 minutes.");
            }
            this.timeout = timeout;
            return this;
        }

        Builder mostBufferedKeys(int keys) {
            this.mostBufferedKeys = keys;
            return this;
        }

        /** Returns the client, which has not contacted a server yet. Its threads are daemons. */
        public SleetClient build() {
            return new SleetClient(this);
        }
    }
}
