package dev.sleet.bench.torture;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;

/**
 * The time that a wall clock would have shown when {@code nanoTime} was 0. All processes of a machine share
 * {@code nanoTime}, so two origins are as far apart as the two wall clocks. Compare only origins that are fresh: a time
 * service may move the machine's own clock by milliseconds during a run.
 */
record ClockOrigin(long unixNanos) {
    private static final int READINGS = 8;

    /** Half of the smallest step that a run makes, so that such a step is never confused with none. */
    private static final long TOLERANCE_NANOS = 1_500_000;

    static ClockOrigin now() {
        return measure(InstantSource.system(), System::nanoTime);
    }

    /** A pause between the two clocks' readings can only lower the result, so the highest of several is taken. */
    static ClockOrigin measure(InstantSource wall, LongSupplier nanoTime) {
        return new ClockOrigin(LongStream.range(0, READINGS)
                .map(reading -> ChronoUnit.NANOS.between(Instant.EPOCH, wall.instant()) - nanoTime.getAsLong())
                .max()
                .orElseThrow());
    }

    boolean isSteppedFrom(ClockOrigin machine, Duration step) {
        return Math.abs(unixNanos - machine.unixNanos - step.toNanos()) < TOLERANCE_NANOS;
    }

    /** Returns whether the clock has moved enough to report, which is well before it could matter. */
    boolean isNewsAfter(ClockOrigin reported) {
        return Math.abs(unixNanos - reported.unixNanos) > TOLERANCE_NANOS / 4;
    }
}
