package dev.sleet.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class SteppedClockTest {
    private final SteppedClock clock = new SteppedClock();

    @Test
    void stepsAddUp() {
        clock.step(Duration.ofHours(-3));
        clock.step(Duration.ofHours(1));

        assertOffsetIs(Duration.ofHours(-2));
    }

    @Test
    void resetPutsItRight() {
        clock.step(Duration.ofDays(365));
        clock.reset();

        assertOffsetIs(Duration.ZERO);
    }

    private void assertOffsetIs(Duration offset) {
        long earliest = System.currentTimeMillis() + offset.toMillis();
        long millis = clock.millis();
        long instant = clock.instant().toEpochMilli();
        long latest = System.currentTimeMillis() + offset.toMillis();

        assertThat(millis).isBetween(earliest, latest);
        assertThat(instant).isBetween(earliest, latest);
    }
}
