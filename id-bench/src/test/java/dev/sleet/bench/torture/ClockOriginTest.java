package dev.sleet.bench.torture;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ClockOriginTest {
    private static final Instant BOOT = Instant.parse("2026-01-01T00:00:00Z");
    private static final Duration STEP = Duration.ofMillis(-3);

    private long nanos;

    @Test
    void aStepIsSeenThoughEveryReadingOfTheClockIsSlow() {
        ClockOrigin node = measure(STEP, Duration.ofNanos(700_000));

        assertThat(node.isSteppedFrom(measure(Duration.ZERO, Duration.ZERO), STEP))
                .isTrue();
    }

    @Test
    void aStepIsSeenAfterTheMachinesOwnClockHasMoved() {
        Duration drift = Duration.ofMillis(4);
        ClockOrigin beforeTheDrift = measure(STEP, Duration.ZERO);
        ClockOrigin node = measure(STEP.plus(drift), Duration.ZERO);

        assertThat(node.isNewsAfter(beforeTheDrift)).isTrue();
        assertThat(node.isSteppedFrom(measure(drift, Duration.ZERO), STEP)).isTrue();
    }

    @Test
    void aPauseIsNotTakenForAStep() {
        long[] pauses = {3_000_000};
        ClockOrigin node = ClockOrigin.measure(() -> BOOT.plusNanos(nanos), () -> {
            nanos += pauses[0];
            pauses[0] = 0;
            return nanos;
        });

        assertThat(node.isSteppedFrom(measure(Duration.ZERO, Duration.ZERO), STEP))
                .isFalse();
    }

    private ClockOrigin measure(Duration clockError, Duration timePerReading) {
        return ClockOrigin.measure(
                () -> BOOT.plus(clockError).plusNanos(nanos), () -> nanos += timePerReading.toNanos());
    }
}
