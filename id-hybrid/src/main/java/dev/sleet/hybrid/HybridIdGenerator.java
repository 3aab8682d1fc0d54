package dev.sleet.hybrid;

import dev.sleet.core.ExhaustedException;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.IdLayout;
import dev.sleet.core.IdListener;
import dev.sleet.core.RollbackPolicy;
import dev.sleet.core.SetupException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.cursor.Cursor;
import dev.sleet.hybrid.internal.Settings;
import dev.sleet.hybrid.internal.runtime.Engine;
import dev.sleet.hybrid.internal.runtime.Startup;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.runtime.Lifecycle;
import java.time.Duration;
import java.time.InstantSource;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;

/**
 * Issues snowflake IDs from memory under a leased worker ID. On a large clock rollback it switches to segments that the
 * database grants, and it switches back when the clock has caught up.
 *
 * <p>No ID repeats within a namespace, whatever any clock does, as long as the database keeps what it commits. One
 * generator's IDs rise across threads and across switches. Build one for each process, and share it.
 */
public final class HybridIdGenerator implements IdGenerator, AutoCloseable {
    private final Settings settings;
    private final Lifecycle.Client client;

    // Both are replaced when the database resumes.
    private volatile Engine engine;
    private volatile Cursor cursor;

    private HybridIdGenerator(Settings settings, long mustExceed) {
        this.settings = settings;
        // Made here, so that it lies next to this object in memory.
        // A sparse call costs half as much again if it does not.
        this.cursor = new Cursor(settings.forCursor());
        this.engine = Startup.run(settings, cursor, mustExceed, 0);
        this.client = new Client();
        settings.backend().lifecycle().register(client);
    }

    /** Returns a builder for a generator on {@code database}. */
    public static Builder builder(IdDatabase database) {
        return new Builder(Backend.of(database));
    }

    @Override
    public long nextId() {
        long id = cursor.tryNextId();
        return id != Cursor.NO_ID ? id : engine.calls().nextId();
    }

    @Override
    public long[] nextIds(int count) {
        return engine.calls().nextIds(count);
    }

    @Override
    public CompletableFuture<Long> nextIdAsync() {
        return engine.calls().nextIdAsync();
    }

    @Override
    public CompletableFuture<long[]> nextIdsAsync(int count) {
        return engine.calls().nextIdsAsync(count);
    }

    /** Returns the layout that decodes this generator's IDs, in every mode. */
    public IdLayout layout() {
        return settings.layout();
    }

    /** Returns the namespace, trimmed and in lower case. */
    public String namespace() {
        return settings.namespace();
    }

    /** Returns the state that a call would find now. It changes nothing, uses no ID and never asks the database. */
    public HybridStatus status() {
        return engine.status();
    }

    /**
     * Stops issuing and releases the lease. If the database does not answer within a second, the lease runs out by
     * itself. It can be called again.
     */
    @Override
    public void close() {
        settings.backend().lifecycle().stop(client);
        settings.backend().lifecycle().unregister(engine);
    }

    /**
     * A suspend ends the engine, and a resume starts a new one above the last ID. So each restored copy of the process has
     * a token, a lease and a reading of the clocks of its own.
     */
    private final class Client implements Lifecycle.Client {
        private volatile boolean stopped;

        @Override
        public CompletableFuture<?> stop() {
            stopped = true;
            return engine.stop();
        }

        @Override
        public CompletableFuture<?> beforeSuspend() {
            CompletableFuture<?> released = engine.stopForSuspend();
            return stopped ? engine.stop() : released;
        }

        @Override
        public void resume() {
            Cursor next = new Cursor(settings.forCursor());
            engine = Startup.run(settings, next, 0, cursor.lastMillis() + 1);
            cursor = next;
            if (stopped) {
                engine.close();
            }
        }
    }

    /** Collects settings. One that is out of range, or in conflict, throws {@link IllegalArgumentException}. */
    public static final class Builder {
        private final Backend backend;
        private String namespace;
        private IdLayout layout;
        private RollbackPolicy rollbackPolicy;
        private int firstWorker;
        private OptionalInt lastWorker = OptionalInt.empty();
        private boolean segmentsOnly;
        private long mustExceed;
        private Duration leaseHorizon;
        private Duration renewEvery;
        private Duration maxClockSkew;
        private Duration maxLead;
        private Duration callTimeout;
        private IdListener listener = Events.NO_LISTENER;
        private InstantSource clock;

        private Builder(Backend backend) {
            Settings defaults = Settings.defaults(backend, backend.events(listener));
            this.backend = backend;
            this.namespace = defaults.namespace();
            this.layout = defaults.layout();
            this.rollbackPolicy = defaults.policy();
            this.leaseHorizon = defaults.leaseHorizon();
            this.renewEvery = defaults.renewEvery();
            this.maxClockSkew = defaults.maxClockSkew();
            this.maxLead = defaults.maxLead();
            this.callTimeout = defaults.callTimeout();
            this.clock = defaults.clock();
        }

        /** Sets the space within which IDs are unique, spelled as a key is: {@code default} unless set. */
        public Builder namespace(String namespace) {
            this.namespace = Names.normalize("namespace", namespace);
            return this;
        }

        /** Sets the layout, which the namespace keeps for ever: {@link IdLayout#DEFAULT} unless set. */
        public Builder layout(IdLayout layout) {
            Require.that(
                    Require.present("layout", layout).laneWorkers() > 0,
                    "layout=%s has no segment lane to fall back to. Give it laneWorkers",
                    layout);
            this.layout = layout;
            return this;
        }

        /** Sets what a clock fault leads to: {@link RollbackPolicy#fallback()} unless set. */
        public Builder rollbackPolicy(RollbackPolicy rollbackPolicy) {
            this.rollbackPolicy = Require.present("rollbackPolicy", rollbackPolicy);
            return this;
        }

        /** Claims only worker IDs from {@code first} through {@code last}: all below the lane unless set. */
        public Builder workerIds(int first, int last) {
            Require.that(first >= 0 && first <= last, "workerIds=%s..%s must be a rising range from 0 up", first, last);
            this.firstWorker = first;
            this.lastWorker = OptionalInt.of(last);
            return this;
        }

        /**
         * Sets whether to take no lease, and issue from the segment lane alone. That suits a short-lived job, which then
         * cannot ride out a database outage.
         */
        public Builder segmentsOnly(boolean segmentsOnly) {
            this.segmentsOnly = segmentsOnly;
            return this;
        }

        /** Refuses to start, before anything is stored, unless new IDs will be above {@code id}. */
        public Builder mustExceed(long id) {
            this.mustExceed = Require.between("mustExceed", id, 0, Long.MAX_VALUE);
            return this;
        }

        /**
         * Sets how far ahead the lease is reserved, from 100 ms to a day: 10 minutes unless set. A crashed process keeps
         * its worker ID this long, and the last tenth is the reserve for an outage.
         */
        public Builder leaseHorizon(Duration leaseHorizon) {
            this.leaseHorizon =
                    Require.between("leaseHorizon", leaseHorizon, Duration.ofMillis(100), Duration.ofDays(1));
            return this;
        }

        /** Sets how often the lease is renewed, from 10 ms to half of the horizon: 10 s unless set. */
        public Builder renewEvery(Duration renewEvery) {
            this.renewEvery = Require.between("renewEvery", renewEvery, Duration.ofMillis(10), Duration.ofHours(12));
            return this;
        }

        /** Sets how far apart two clocks can be and still agree, from 100 ms to a day: 10 s unless set. */
        public Builder maxClockSkew(Duration maxClockSkew) {
            this.maxClockSkew =
                    Require.between("maxClockSkew", maxClockSkew, Duration.ofMillis(100), Duration.ofDays(1));
            return this;
        }

        /** Sets how far a burst may carry ID time ahead, up to a minute or the skew: 250 ms unless set. */
        public Builder maxLead(Duration maxLead) {
            this.maxLead = Require.maxLead(maxLead);
            return this;
        }

        /** Sets the longest wait for an ID, from 10 ms to 10 minutes: 1 s unless set. */
        public Builder callTimeout(Duration callTimeout) {
            this.callTimeout = Require.callTimeout(callTimeout);
            return this;
        }

        /** Sets the receiver of alarms, warnings and switches of mode. */
        public Builder listener(IdListener listener) {
            this.listener = Require.present("listener", listener);
            return this;
        }

        /** Replaces the wall clock only. Timeouts and carried time still run on {@link System#nanoTime()}. */
        public Builder clock(InstantSource clock) {
            this.clock = Require.present("clock", clock);
            return this;
        }

        /**
         * Checks the tables and the layout, claims a worker ID and starts renewing it.
         *
         * @throws SetupException if a table is missing, the namespace has another layout, or {@link #mustExceed} is not
         *     met
         * @throws UnavailableException if the database does not answer
         * @throws ExhaustedException if the layout's time bits have run out
         */
        public HybridIdGenerator build() {
            checkConflicts();
            Settings settings = new Settings(
                    backend,
                    backend.events(listener),
                    clock,
                    namespace,
                    layout,
                    rollbackPolicy,
                    firstWorker,
                    lastWorker.orElse(layout.maxWorkerId()),
                    segmentsOnly,
                    leaseHorizon,
                    renewEvery,
                    maxClockSkew,
                    maxLead,
                    callTimeout);
            return new HybridIdGenerator(settings, mustExceed);
        }

        private void checkConflicts() {
            int last = lastWorker.orElse(layout.maxWorkerId());
            Require.that(
                    last <= layout.maxWorkerId(),
                    "workerIds=%s..%s must end at %s or below, where the segment lane begins",
                    firstWorker,
                    last,
                    layout.maxWorkerId());
            Require.that(
                    !segmentsOnly || lastWorker.isEmpty(),
                    "workerIds has no use with segmentsOnly. Leave one of them out");
            Require.that(
                    renewEvery.multipliedBy(2).compareTo(leaseHorizon) <= 0,
                    "renewEvery=%s must be at most half of leaseHorizon=%s",
                    renewEvery,
                    leaseHorizon);
            Require.that(
                    maxLead.compareTo(maxClockSkew) <= 0,
                    "maxLead=%s must not be above maxClockSkew=%s",
                    maxLead,
                    maxClockSkew);
        }
    }
}
