package dev.sleet.segment.internal.numbers;

import dev.sleet.core.IdEvent;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.grant.ClockReading;
import dev.sleet.segment.internal.grant.Grants;
import dev.sleet.segment.internal.runtime.Transactions;
import java.time.Duration;
import java.time.Instant;

/**
 * The database's time, carried between readings by {@code nanoTime}. All processes therefore change the date together,
 * whatever their wall clocks say, and they need no database to do so.
 */
final class DatabaseClock {
    /** Far above any drift or round trip between two readings. */
    private static final Duration JUMP = Duration.ofMinutes(1);

    private final Grants.ForAllocator grants;
    private final Timeline timeline;
    private final Events events;
    private volatile long millisAheadOfNanoTime;

    /** Waits for a first reading. */
    DatabaseClock(Backend backend, Grants.ForAllocator grants, Events events) {
        this.grants = grants;
        this.timeline = backend.timeline();
        this.events = events;
        restart(backend.transactions());
    }

    long nowMillis() {
        return nanoTimeMillis() + millisAheadOfNanoTime;
    }

    /** Waits for a new reading, which replaces the last one whatever that was. */
    void restart(Transactions transactions) {
        millisAheadOfNanoTime = offsetMillis(transactions.await(grants.clock(), Transactions.REPLY_TIMEOUT));
    }

    /** Starts a new reading. If that fails, the last one is carried on. */
    void refresh() {
        var unused = grants.clock().thenAccept(reading -> accept(offsetMillis(reading)));
    }

    private void accept(long offsetMillis) {
        Duration change = Duration.ofMillis(offsetMillis - millisAheadOfNanoTime);
        millisAheadOfNanoTime = offsetMillis;
        Instant now = Instant.ofEpochMilli(nowMillis());
        // After a suspend, nanoTime is the one that is wrong, and the wall clock agrees with the database.
        if (isJump(change) && isJump(Duration.between(timeline.wallClock().instant(), now))) {
            events.raise(
                    IdEvent.Code.DATABASE_CLOCK_JUMPED,
                    IdEvent.DATABASE,
                    "The database's clock jumped by " + change.toSeconds() + " s, to " + now
                            + ". The dates in numbers follow it forward, but never back. If it is wrong, correct it,"
                            + " and then restart each process that prints a future date.");
        }
    }

    private static long offsetMillis(ClockReading reading) {
        return reading.millis() - Math.floorDiv(reading.nanos(), Timeline.NANOS_PER_MILLI);
    }

    private long nanoTimeMillis() {
        return Math.floorDiv(timeline.nanoTime(), Timeline.NANOS_PER_MILLI);
    }

    private static boolean isJump(Duration difference) {
        return difference.abs().compareTo(JUMP) > 0;
    }
}
