package dev.sleet.hybrid;

import static dev.sleet.core.internal.Timeline.NANOS_PER_MILLI;

import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.store.Tables;
import java.util.Optional;

/** What a clock showed, in Unix milliseconds, at one {@code nanoTime}. */
record ClockReading(long millis, long nanos) {
    private static final long SLOWEST_TRIP_NANOS = 1_000 * NANOS_PER_MILLI;

    /** Reads the database's clock. A reading whose round trip took over a second says too little, and is discarded. */
    static Optional<ClockReading> ofDatabase(Tables tables, Timeline timeline) {
        long sentAt = timeline.nanoTime();
        long millis = tables.clockMillis();
        long trip = timeline.nanoTime() - sentAt;
        return trip > SLOWEST_TRIP_NANOS ? Optional.empty() : Optional.of(new ClockReading(millis, sentAt + trip / 2));
    }

    /** Returns the reading moved on by {@code nanoTime}. */
    long at(long laterNanos) {
        return millis + Math.floorDiv(laterNanos - nanos, NANOS_PER_MILLI);
    }
}
