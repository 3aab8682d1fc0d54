package dev.sleet.bench.torture;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.stream.LongStream;

/**
 * The machine's real clock, as read once by a process that is not under libfaketime, moved on by {@code nanoTime}.
 *
 * @param origin the Unix time, in nanoseconds, at which {@code nanoTime} was 0
 */
record TrueTime(long origin) {
    private static final long NANOS_PER_MILLI = 1_000_000;

    /** A pause between the two readings can only lower the result, so the highest of several is taken. */
    static TrueTime ofThisProcess() {
        return new TrueTime(LongStream.range(0, 100)
                .map(attempt -> unixNanos(Instant.now()) - System.nanoTime())
                .max()
                .orElseThrow());
    }

    long millisAt(long nanos) {
        return (origin + nanos) / NANOS_PER_MILLI;
    }

    /** Returns how many milliseconds a clock was ahead, to the nearest, if it showed {@code wall} at {@code nanos}. */
    long errorOf(Instant wall, long nanos) {
        return Math.round((double) (unixNanos(wall) - origin - nanos) / NANOS_PER_MILLI);
    }

    private static long unixNanos(Instant instant) {
        return ChronoUnit.NANOS.between(Instant.EPOCH, instant);
    }
}
