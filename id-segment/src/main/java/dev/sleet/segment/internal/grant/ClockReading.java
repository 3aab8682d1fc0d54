package dev.sleet.segment.internal.grant;

import static dev.sleet.core.internal.Timeline.NANOS_PER_MILLI;

import dev.sleet.core.internal.Timeline;
import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;

/** What a clock showed, in Unix milliseconds, at one {@code nanoTime}. */
public record ClockReading(long millis, long nanos) {
    private static final long SLOWEST_TRIP_NANOS = Duration.ofSeconds(1).toNanos();

    /** Reads the database's clock. A reading whose round trip took over a second says too little, and is discarded. */
    public static Optional<ClockReading> ofDatabase(LongSupplier databaseMillis, Timeline timeline) {
        long sentAtNanos = timeline.nanoTime();
        long millis = databaseMillis.getAsLong();
        long tripNanos = timeline.nanoTime() - sentAtNanos;
        return tripNanos > SLOWEST_TRIP_NANOS
                ? Optional.empty()
                : Optional.of(new ClockReading(millis, sentAtNanos + tripNanos / 2));
    }

    /** Returns the reading moved on by {@code nanoTime}. */
    public long millisAt(long laterNanos) {
        return millis + Math.floorDiv(laterNanos - nanos, NANOS_PER_MILLI);
    }

    /** Returns the clock minus {@code nanoTime}. Like {@code nanoTime} it may wrap, so only differences have meaning. */
    public long offsetNanos() {
        return millis * NANOS_PER_MILLI - nanos;
    }
}
