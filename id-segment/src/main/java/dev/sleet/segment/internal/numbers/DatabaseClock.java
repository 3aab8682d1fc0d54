package dev.sleet.segment.internal.numbers;

import dev.sleet.core.IdEvent;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.time.Duration;
import java.time.Instant;

/**
 * The database's time, carried between readings by {@code nanoTime}. All processes therefore change the date together,
 * whatever their wall clocks say, and they need no database to do so.
 */
final class DatabaseClock {
    /** Far above any drift or round trip between two readings. */
    private static final Duration JUMP = Duration.ofMinutes(1);

    private final Backend backend;
    private final Timeline timeline;
    private final Events events;
    private volatile long millisAheadOfNanoTime;

    /** Waits for a first reading. */
    DatabaseClock(Backend backend, Events events) {
        this.backend = backend;
        this.timeline = backend.timeline();
        this.events = events;
        this.millisAheadOfNanoTime = backend.transactions().call(Store.Queue.KEYS, this::readOffsetMillis);
    }

    long nowMillis() {
        return nanoTimeMillis() + millisAheadOfNanoTime;
    }

    /** Starts a new reading. If that fails, the last one is carried on. */
    void refresh() {
        var unused = backend.transactions()
                .start(Store.Queue.KEYS, this::readOffsetMillis)
                .thenAccept(this::accept);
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

    /** Both clocks are read inside the transaction, so that its time in a queue causes no error. */
    private long readOffsetMillis(Tables tables) {
        long databaseMillis = tables.clockMillis();
        return databaseMillis - nanoTimeMillis();
    }

    private long nanoTimeMillis() {
        return Math.floorDiv(timeline.nanoTime(), Timeline.NANOS_PER_MILLI);
    }

    private static boolean isJump(Duration difference) {
        return difference.abs().compareTo(JUMP) > 0;
    }
}
