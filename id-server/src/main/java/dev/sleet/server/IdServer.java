package dev.sleet.server;

import dev.sleet.core.IdListener;
import dev.sleet.core.SetupException;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.NumberGenerator;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.server.internal.http.HttpService;
import dev.sleet.server.internal.http.Limits;
import dev.sleet.server.internal.status.History;
import dev.sleet.server.internal.status.Served;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Serves a generator's IDs, an allocator's keys and named numbers over HTTP, with a page that shows the fleet. It is what
 * {@code sleet serve} runs. It does not own what it serves: close the server first, and then the rest.
 */
public final class IdServer implements AutoCloseable {
    private final HttpService service;
    private final InetAddress address;
    private final Duration drainTime;

    private IdServer(HttpService service, InetAddress address, Duration drainTime) {
        this.service = service;
        this.address = address;
        this.drainTime = drainTime;
    }

    /** Returns a builder for a server on port 8080 of the loopback address. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns the address of the page, with the port that was really bound. */
    public URI uri() {
        InetAddress reachable = address.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address;
        try {
            return new URI("http", null, reachable.getHostAddress(), service.port(), "/", null, null);
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * Turns unready, serves on for the {@linkplain Builder#drainTime drain time}, finishes the requests that have begun,
     * and stops. It can be called again.
     */
    @Override
    public void close() {
        service.stop(drainTime);
    }

    /** Collects the settings of one server. One that is out of range throws {@link IllegalArgumentException}. */
    public static final class Builder {
        /** What RFC 6750 allows in a bearer token, at a length that cannot be guessed by trying. */
        private static final Pattern TOKEN = Pattern.compile("[\\w.~+/=-]{16,1024}");

        private static final Pattern NUMBER_NAME = Pattern.compile("[\\w.:/-]{1,128}");
        private static final Duration LONGEST_DRAIN = Duration.ofMinutes(5);

        private final History history = new History(System::nanoTime);
        private final Map<String, NumberGenerator> numbers = new TreeMap<>();
        private InetAddress address = InetAddress.getLoopbackAddress();
        private int port = 8080;
        private @Nullable String token;
        private boolean withoutToken;
        private Duration drainTime = Duration.ZERO;
        private Limits limits = Limits.STANDARD;

        private Builder() {}

        /** Sets the address to listen on. Any but a loopback address needs {@link #token} or {@link #withoutToken}. */
        public Builder bind(InetAddress address) {
            this.address = Objects.requireNonNull(address, "address");
            return this;
        }

        /** Sets the port, or 0 for any free one: 8080 unless set. */
        public Builder port(int port) {
            require(port >= 0 && port <= 65_535, "port=" + port + " must be between 0 and 65535.");
            this.port = port;
            return this;
        }

        /** Sets the bearer token that all routes but the health routes demand. Surrounding space does not matter. */
        public Builder token(String token) {
            require(
                    TOKEN.matcher(token.strip()).matches(),
                    "The token must be 16 to 1,024 ASCII letters, digits or _ . ~ + / = -. Make one with: openssl rand -hex 24");
            this.token = token.strip();
            return this;
        }

        /** Allows any address with no token, for clients such as Leaf's, which send none. */
        public Builder withoutToken() {
            this.withoutToken = true;
            return this;
        }

        /** Sets how long {@link IdServer#close} serves on while unready, up to 5 minutes: no time unless set. */
        public Builder drainTime(Duration drainTime) {
            require(
                    !drainTime.isNegative() && drainTime.compareTo(LONGEST_DRAIN) <= 0,
                    "The drain time must be between 0 and 5 minutes.");
            this.drainTime = drainTime;
            return this;
        }

        /** Serves numbers at {@code /v1/numbers/NAME}. The name is spelled as a key is. */
        public Builder numbers(String name, NumberGenerator generator) {
            String plain = name.strip().toLowerCase(Locale.ROOT);
            require(
                    NUMBER_NAME.matcher(plain).matches(),
                    "A number's name must be 1 to 128 ASCII letters, digits or _ . : / -");
            require(!numbers.containsKey(plain), "The number " + plain + " is given twice. Leave one out.");
            numbers.put(plain, Objects.requireNonNull(generator, "generator"));
            return this;
        }

        /** Returns the listener to build the generator and the allocator with, so that the page shows their events. */
        public IdListener listener() {
            return history;
        }

        Builder limits(Limits limits) {
            this.limits = limits;
            return this;
        }

        /**
         * Starts the server, and returns once it answers.
         *
         * @throws IllegalArgumentException if the address needs a token and has none
         * @throws SetupException if the port is taken, or the address is not this host's
         */
        public IdServer start(IdDatabase database, HybridIdGenerator generator, SegmentAllocator allocator) {
            require(token == null || !withoutToken, "token() and withoutToken() conflict. Leave one of them out.");
            require(
                    address.isLoopbackAddress() || token != null || withoutToken,
                    "Other hosts can reach " + address.getHostAddress() + ". Call token(), or else withoutToken().");
            Served served = new Served(database, generator, allocator, new TreeMap<>(numbers), history);
            HttpService service = HttpService.start(new InetSocketAddress(address, port), served, token, limits);
            return new IdServer(service, address, drainTime);
        }

        private static void require(boolean condition, String message) {
            if (!condition) {
                throw new IllegalArgumentException(message);
            }
        }
    }
}
