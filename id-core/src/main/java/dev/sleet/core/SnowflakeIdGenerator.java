package dev.sleet.core;

import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.Timeline;
import dev.sleet.core.internal.cursor.Cursor;
import dev.sleet.core.internal.cursor.CursorCalls;
import dev.sleet.core.internal.cursor.CursorSettings;
import dev.sleet.core.internal.cursor.FixedWorker;
import java.time.Duration;
import java.time.InstantSource;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;

/**
 * A lock-free snowflake generator with a fixed worker ID and no database.
 *
 * <p>One instance never repeats an ID. Nothing protects it from a second instance with the same worker ID, or from a
 * restart with the clock set back; the hybrid generator protects against both.
 */
public final class SnowflakeIdGenerator implements IdGenerator {
    private final IdLayout layout;
    private final int workerId;
    private final Cursor cursor;
    private final CursorCalls calls;

    private SnowflakeIdGenerator(CursorSettings settings, int workerId, FixedWorker guide) {
        this.layout = settings.layout();
        this.workerId = workerId;
        this.cursor = guide.cursor();
        this.calls = new CursorCalls(settings, cursor, guide, settings.timeline()::runAfter);
    }

    /** Returns a builder, on which {@link Builder#workerId} must be set. */
    public static Builder builder() {
        return new Builder(Timeline.system());
    }

    @Override
    public long nextId() {
        long id = cursor.tryNextId();
        return id != Cursor.NO_ID ? id : calls.nextId();
    }

    @Override
    public long[] nextIds(int count) {
        return calls.nextIds(count);
    }

    @Override
    public CompletableFuture<Long> nextIdAsync() {
        return calls.nextIdAsync();
    }

    @Override
    public CompletableFuture<long[]> nextIdsAsync(int count) {
        return calls.nextIdsAsync(count);
    }

    /** Returns the layout that decodes this generator's IDs. */
    public IdLayout layout() {
        return layout;
    }

    /** Returns the worker ID in this generator's IDs. */
    public int workerId() {
        return workerId;
    }

    /** Collects settings. One that is out of range, or in conflict, throws {@link IllegalArgumentException}. */
    public static final class Builder {
        private final Timeline timeline;
        private OptionalInt chosenWorkerId = OptionalInt.empty();
        private IdLayout layout = IdLayout.DEFAULT;
        private RollbackPolicy rollbackPolicy = RollbackPolicy.strict();
        private Duration maxLead = Duration.ZERO;
        private Duration callTimeout = Duration.ofSeconds(1);
        private long mustExceed;
        private IdListener listener = Events.NO_LISTENER;
        private InstantSource clock;

        Builder(Timeline timeline) {
            this.timeline = timeline;
            this.clock = timeline.wallClock();
        }

        /** Sets the worker ID, from 0 to {@link IdLayout#maxWorkerId()}. No other process may use it. */
        public Builder workerId(int workerId) {
            Require.that(workerId >= 0, "workerId=%s must not be negative", workerId);
            this.chosenWorkerId = OptionalInt.of(workerId);
            return this;
        }

        /** Sets the layout: {@link IdLayout#DEFAULT} unless set. */
        public Builder layout(IdLayout layout) {
            this.layout = Require.present("layout", layout);
            return this;
        }

        /** Sets the policy: {@link RollbackPolicy#strict()}, the default, or {@link RollbackPolicy#carry()}. */
        public Builder rollbackPolicy(RollbackPolicy rollbackPolicy) {
            Require.that(
                    Require.present("rollbackPolicy", rollbackPolicy).kind() != RollbackPolicy.Kind.FALLBACK,
                    "rollbackPolicy=fallback needs a database. Use strict() or carry(), or a HybridIdGenerator");
            this.rollbackPolicy = rollbackPolicy;
            return this;
        }

        /**
         * Sets how far a burst may carry ID time ahead of the clock, up to a minute. It is 0 unless set, because a
         * restart within the lead could repeat IDs.
         */
        public Builder maxLead(Duration maxLead) {
            this.maxLead = Require.maxLead(maxLead);
            return this;
        }

        /** Sets the longest wait for an ID, from 10 ms to 10 minutes: 1 s unless set. */
        public Builder callTimeout(Duration callTimeout) {
            this.callTimeout = Require.callTimeout(callTimeout);
            return this;
        }

        /** Refuses to start unless new IDs will be above {@code id}, the highest one already in use. */
        public Builder mustExceed(long id) {
            this.mustExceed = Require.between("mustExceed", id, 0, Long.MAX_VALUE);
            return this;
        }

        /** Sets the receiver of alarms and warnings. */
        public Builder listener(IdListener listener) {
            this.listener = Require.present("listener", listener);
            return this;
        }

        /** Replaces the wall clock. Waits still run on {@link System#nanoTime()}. */
        public Builder clock(InstantSource clock) {
            this.clock = Require.present("clock", clock);
            return this;
        }

        /**
         * Creates the generator. It needs no closing.
         *
         * @throws SetupException if the clock is before the layout's epoch, or {@link #mustExceed} is not met
         * @throws ExhaustedException if the clock is past the layout's last instant
         */
        public SnowflakeIdGenerator build() {
            Require.that(chosenWorkerId.isPresent(), "workerId is not set. Give each process its own");
            int workerId = chosenWorkerId.getAsInt();
            Require.that(
                    workerId <= layout.maxWorkerId(),
                    "workerId=%s must be between 0 and %s%s",
                    workerId,
                    layout.maxWorkerId(),
                    workerId < 1 << layout.workerBits() ? ": it is in the segment lane. See layout.withoutLane()" : "");
            CursorSettings settings = new CursorSettings(layout, clock, timeline, maxLead, callTimeout);
            Events events = Events.toSystemLog(listener, timeline);
            return new SnowflakeIdGenerator(
                    settings, workerId, new FixedWorker(settings, workerId, rollbackPolicy, mustExceed, events));
        }
    }
}
