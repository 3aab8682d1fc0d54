package dev.sleet.server;

import dev.sleet.core.IdListener;
import dev.sleet.core.SetupException;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.NumberGenerator;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.server.internal.credentials.Token;
import dev.sleet.server.internal.credentials.Tokens;
import dev.sleet.server.internal.http.HttpService;
import dev.sleet.server.internal.http.Limits;
import dev.sleet.server.internal.http.ServerSettings;
import dev.sleet.server.internal.status.History;
import dev.sleet.server.internal.status.Served;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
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
    private static final Pattern NUMBER_NAME = Pattern.compile("[\\w.:/-]{1,128}");

    private final ServerSettings settings;
    private final Duration drainTime;
    private final History history;
    private final @Nullable String notice;
    private final HttpService service;

    private IdServer(ServerSettings settings, Duration drainTime, History history, @Nullable String notice) {
        this.settings = settings;
        this.drainTime = drainTime;
        this.history = history;
        this.notice = notice;
        this.service = HttpService.listen(settings);
    }

    /** Returns a builder for a server on port 8080 of the loopback address. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns the address of the page, with the port that was really bound. */
    public URI uri() {
        InetAddress address = settings.address().getAddress();
        String scheme = settings.tlsFiles().isEmpty() ? "http" : "https";
        InetAddress reachable = address.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address;
        try {
            return new URI(scheme, null, reachable.getHostAddress(), service.port(), "/", null, null);
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * Makes a server that was only {@linkplain Builder#listen listening} ready, and issues from these.
     *
     * @param numbers served at {@code /v1/numbers/NAME}; a name is spelled as a key is
     * @throws IllegalStateException if the server is serving already, or is closed
     */
    public void serve(
            IdDatabase database,
            HybridIdGenerator generator,
            SegmentAllocator allocator,
            Map<String, NumberGenerator> numbers) {
        Map<String, NumberGenerator> byPlainName = new TreeMap<>();
        numbers.forEach((name, source) -> addNumber(byPlainName, name, source));
        service.serve(new Served(database, generator, allocator, byPlainName, history, notice));
    }

    /**
     * Turns unready, serves on for the {@linkplain Builder#drainTime drain time}, finishes the requests that have begun,
     * and stops. It can be called again.
     */
    @Override
    public void close() {
        service.stop(drainTime);
    }

    private static void addNumber(Map<String, NumberGenerator> numbers, String name, NumberGenerator generator) {
        String plain = Token.plain(name);
        require(
                NUMBER_NAME.matcher(plain).matches(),
                "A number's name must be 1 to 128 ASCII letters, digits or _ . : / -");
        require(!numbers.containsKey(plain), "The number " + plain + " is given twice. Leave one out.");
        numbers.put(plain, Objects.requireNonNull(generator, "generator"));
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }

    /** Collects the settings of one server. One that is out of range throws {@link IllegalArgumentException}. */
    public static final class Builder {
        private static final Duration LONGEST_DRAIN = Duration.ofMinutes(5);

        private final History history = new History(System::nanoTime);
        private final Map<String, NumberGenerator> numbers = new TreeMap<>();
        private InetAddress address = InetAddress.getLoopbackAddress();
        private int port = 8080;
        private Tokens token = Tokens.NONE;
        private @Nullable Path tokensFile;
        private List<Path> tlsFiles = List.of();
        private boolean withoutToken;
        private @Nullable String notice;
        private Duration drainTime = Duration.ZERO;
        private Limits limits = Limits.STANDARD;

        private Builder() {}

        /** Sets the address to listen on. Any but a loopback address needs a token or {@link #withoutToken}. */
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

        /** Sets a bearer token that has every right. Surrounding space does not matter. */
        public Builder token(String token) {
            this.token = Tokens.single(token.strip());
            return this;
        }

        /**
         * Takes named tokens from a file of up to 1 MB, and reads it again when it changes. Each line is {@code NAME TOKEN
         * RIGHT...}, where a right is {@code ids}, {@code read}, {@code key:NAME} or {@code number:NAME}.
         */
        public Builder tokensFile(Path file) {
            this.tokensFile = Objects.requireNonNull(file, "file");
            return this;
        }

        /** Serves HTTPS with a certificate chain and its key, both in PEM, and reads them again when they change. */
        public Builder tls(Path certificateChain, Path key) {
            this.tlsFiles = List.of(certificateChain, key);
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

        /** Sets how long a connection may go without a request, from 1 s to 2 hours: 620 s unless set. */
        public Builder idleTimeout(Duration time) {
            require(
                    time.toSeconds() >= 1 && time.compareTo(Duration.ofHours(2)) <= 0,
                    "The idle timeout must be between 1 s and 2 hours.");
            this.limits = limits.withIdleTime(time);
            return this;
        }

        /** Has {@link #start} serve numbers at {@code /v1/numbers/NAME}. The name is spelled as a key is. */
        public Builder numbers(String name, NumberGenerator generator) {
            addNumber(numbers, name, generator);
            return this;
        }

        /** Sets a line of plain text for the top of the page, such as the name of the environment. */
        public Builder notice(String text) {
            this.notice = Objects.requireNonNull(text, "text");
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
         * Starts a server that is live but not ready, so that it can answer probes while its database is down. Follow this
         * with {@link IdServer#serve}.
         *
         * @throws IllegalArgumentException if the address needs a token and has none, or a file cannot be used
         * @throws SetupException if the port is taken, or the address is not this host's
         */
        public IdServer listen() {
            require(numbers.isEmpty(), "numbers() goes with start(). After listen(), pass the numbers to serve().");
            return open();
        }

        /** Does what {@link #listen} and {@link IdServer#serve} do, and returns a server that is ready. */
        public IdServer start(IdDatabase database, HybridIdGenerator generator, SegmentAllocator allocator) {
            IdServer server = open();
            try {
                server.serve(database, generator, allocator, numbers);
                return server;
            } catch (RuntimeException e) {
                server.close();
                throw e;
            }
        }

        private IdServer open() {
            ServerSettings settings =
                    new ServerSettings(new InetSocketAddress(address, port), token, tokensFile, tlsFiles, limits);
            require(!settings.hasTokens() || !withoutToken, "A token and withoutToken() conflict. Leave one out.");
            require(
                    address.isLoopbackAddress() || settings.hasTokens() || withoutToken,
                    "Other hosts can reach " + address.getHostAddress()
                            + ". Call token() or tokensFile(), or else withoutToken().");
            return new IdServer(settings, drainTime, history, notice);
        }
    }
}
