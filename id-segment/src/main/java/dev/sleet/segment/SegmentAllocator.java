package dev.sleet.segment;

import dev.sleet.core.IdException;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.IdListener;
import dev.sleet.core.SetupException;
import dev.sleet.core.UnknownKeyException;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Require;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.Tuning;
import dev.sleet.segment.internal.keys.KeyRegistry;
import dev.sleet.segment.internal.numbers.Numbers;
import dev.sleet.segment.internal.runtime.Lifecycle;
import dev.sleet.segment.internal.template.Secret;
import java.time.Duration;
import java.time.ZoneId;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counters for business keys: 1, 2, 3 and so on, with gaps. Each key's IDs are unique among all processes and rise within
 * this one. They come from memory, while the next segment is fetched in the background.
 *
 * <p>A key is 1 to 128 ASCII letters, digits and {@code _ . : / -}. Case and surrounding space do not matter. Any other
 * key is an {@link IllegalArgumentException}.
 *
 * <p>It also serves {@linkplain #numbers readable numbers}, which are counters printed with a prefix and a date.
 */
public final class SegmentAllocator implements AutoCloseable {
    private static final Duration POLL_EVERY = Duration.ofSeconds(10);

    private final KeyRegistry registry;
    private final Numbers numbers;
    private final Lifecycle.Client client = new Client();
    private volatile @Nullable Future<?> timer;

    private SegmentAllocator(KeyRegistry registry, @Nullable Secret secret) {
        this.registry = registry;
        this.numbers = new Numbers(registry, secret);
    }

    /** Returns a builder for an allocator on {@code database}. */
    public static Builder builder(IdDatabase database) {
        return new Builder(Backend.of(database));
    }

    /**
     * Creates a counter, unless the key has one already.
     *
     * @param firstValue its first ID, 1 or more
     * @return whether this call created it; after a lost reply and a retry, that can be false although it did
     */
    public boolean createKey(String key, long firstValue) {
        return registry.create(key, Require.between("firstValue", firstValue, 1, Long.MAX_VALUE - 1));
    }

    /**
     * Returns whether the key has a counter, or would get one through {@link Builder#autoCreateKeys}. It asks the database,
     * and uses no ID.
     *
     * @throws IdException if the database does not answer within seconds
     */
    public boolean hasKey(String key) {
        return registry.exists(key);
    }

    /**
     * Returns the key's generator, which can be kept and shared. This runs no SQL: if the key has no counter, asking
     * for an ID throws {@link UnknownKeyException}.
     */
    public IdGenerator generator(String key) {
        return registry.handleOf(key);
    }

    /**
     * Returns a generator of readable numbers, such as {@code ORD20261225-000123} for the template
     * <code>ORD{date:yyyyMMdd}-{n:6}</code>. The counter starts at 1 for each value of the date, and needs no row to be
     * created first. The same arguments give the same generator, and this does not wait for the database.
     *
     * @param key names the number's counters, which are separate from the business key of that name
     * @param template text, one counter (<code>{n}</code>, <code>{n:WIDTH}</code> or <code>{scrambled:WIDTH}</code>),
     *     and optionally one <code>{check}</code> and one <code>{date:PATTERN}</code> made of
     *     {@code yyyy} or {@code yy}, {@code MM}, {@code dd} and {@code HH}
     * @param zone the zone in which the database's time is turned into a date
     * @throws IllegalArgumentException with the fix, if the template is malformed, could print a number twice, gives
     *     numbers of more than 64 characters, or is scrambled with no {@linkplain Builder#secret secret}
     * @throws SetupException if the template is scrambled and Bouncy Castle is missing
     */
    public NumberGenerator numbers(String key, String template, ZoneId zone) {
        return numbers.generator(key, template, zone);
    }

    /**
     * Loads a first segment for each key, so that no later call has to wait for it. It uses no ID. The keys are granted
     * together, and one that fails does not keep the others from loading.
     *
     * @throws IdException if a key is unknown, or the database does not answer within seconds
     */
    public void warm(String... keys) {
        registry.warm(Stream.of(keys).map(registry::handleOf).toList());
    }

    /** Returns whether its keys are the tags of {@linkplain Builder#leafAlloc Leaf's table}. */
    public boolean isLeafAlloc() {
        return registry.settings().isOnLeafAlloc();
    }

    /** Returns figures from memory. It runs no SQL. */
    public AllocatorStatus status() {
        return registry.status(numbers.status());
    }

    /** Stops issuing. The buffered IDs are never issued, and leave a gap. It can be called again. */
    @Override
    public void close() {
        registry.backend().lifecycle().stop(client);
    }

    private SegmentAllocator start() {
        timer = registry.backend().lifecycle().register(client, POLL_EVERY, () -> {
            numbers.maintain();
            registry.maintain();
        });
        return this;
    }

    private final class Client implements Lifecycle.Client {
        @Override
        public CompletableFuture<?> stop() {
            registry.close();
            numbers.clear();
            Future<?> running = timer;
            if (running != null) {
                running.cancel(false);
            }
            return CompletableFuture.completedFuture(true);
        }

        @Override
        public void afterSuspend() {
            registry.dropValues();
        }

        @Override
        public void resume() {
            numbers.resume();
            registry.maintain();
        }
    }

    /** Collects settings. One that is out of range, or in conflict, throws {@link IllegalArgumentException}. */
    public static final class Builder {
        private final Backend backend;
        private double prefetchAt = Tuning.DEFAULT.prefetchAt();
        private long minStep = Tuning.DEFAULT.minStep();
        private long maxStep = Tuning.DEFAULT.maxStep();
        private Duration segmentLifetime = Tuning.DEFAULT.segmentLifetime();
        private Duration callTimeout = Duration.ofSeconds(1);
        private int maxKeys = 100_000;
        private boolean autoCreateKeys;
        private boolean leafAlloc;
        private @Nullable Secret secret;
        private IdListener listener = Events.NO_LISTENER;

        private Builder(Backend backend) {
            this.backend = backend;
        }

        /** Sets the share of a segment, above 0 and below 1, whose use starts the next load: 0.1 unless set. */
        public Builder prefetchAt(double prefetchAt) {
            this.prefetchAt = Tuning.checkPrefetchAt(prefetchAt);
            return this;
        }

        /** Sets the size of a key's first and smallest segment: 1,000 unless set. */
        public Builder minStep(long minStep) {
            this.minStep = Tuning.checkStep("minStep", minStep);
            return this;
        }

        /**
         * Sets the size that segments can grow to, up to 10^12: 10 million unless set. A segment is larger only when
         * callers are already waiting for more IDs than this.
         */
        public Builder maxStep(long maxStep) {
            this.maxStep = Tuning.checkStep("maxStep", maxStep);
            return this;
        }

        /** Sets how long a segment should last at the measured demand, up to 30 days: 10 minutes unless set. */
        public Builder segmentLifetime(Duration segmentLifetime) {
            this.segmentLifetime = Tuning.checkLifetime(segmentLifetime);
            return this;
        }

        /** Sets the longest wait when a key has nothing in memory, from 10 ms to 10 minutes: 1 s unless set. */
        public Builder callTimeout(Duration callTimeout) {
            this.callTimeout = Require.callTimeout(callTimeout);
            return this;
        }

        /** Sets how many keys stay in memory, up to 10 million: 100,000 unless set. An eviction leaves a gap. */
        public Builder maxKeys(int maxKeys) {
            this.maxKeys = (int) Require.between("maxKeys", maxKeys, 1, 10_000_000);
            return this;
        }

        /** Sets whether an unknown key starts a counter at 1. It is off unless set, as a typo would start one too. */
        public Builder autoCreateKeys(boolean autoCreateKeys) {
            this.autoCreateKeys = autoCreateKeys;
            return this;
        }

        /**
         * Sets whether to allocate from Leaf's {@code leaf_alloc} table, beside any Leaf servers that still use it. Keys
         * are then its tags, exactly as stored, and a row's {@code step} is its {@code minStep}. Only {@code max_id} is
         * ever changed, no row is created, and none of Sleet's tables is needed.
         */
        public Builder leafAlloc(boolean leafAlloc) {
            this.leafAlloc = leafAlloc;
            return this;
        }

        /**
         * Sets the secret of <code>{scrambled}</code> numbers: 16 to 1,024 characters, not counting surrounding space.
         * Every process in every region needs the same one. The database keeps only a fingerprint of it.
         */
        public Builder secret(String secret) {
            this.secret = new Secret(secret);
            return this;
        }

        /** Sets the receiver of alarms and warnings. */
        public Builder listener(IdListener listener) {
            this.listener = Require.present("listener", listener);
            return this;
        }

        /**
         * Checks the tables and creates the allocator.
         *
         * @throws SetupException if a table is missing
         */
        public SegmentAllocator build() {
            Require.that(minStep <= maxStep, "minStep=%s must not be above maxStep=%s", minStep, maxStep);
            Require.that(
                    !(leafAlloc && autoCreateKeys),
                    "autoCreateKeys cannot be used with leafAlloc, which creates no rows. Turn one off");
            KeyRegistry.Settings settings = new KeyRegistry.Settings(
                    leafAlloc ? CounterTable.LEAF_ALLOC : CounterTable.ID_SEGMENT,
                    new Tuning(minStep, maxStep, prefetchAt, segmentLifetime),
                    autoCreateKeys,
                    maxKeys,
                    callTimeout);
            return new SegmentAllocator(new KeyRegistry(backend, settings, backend.events(listener)), secret).start();
        }
    }
}
