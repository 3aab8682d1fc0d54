package dev.sleet.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DemandTest {
    private final Demand demand = new Demand(0);

    @ParameterizedTest
    @CsvSource({"0, 10", "1, 45", "1000, 45000", "10000, 450000", "100000, 450000", "4000000, 8000000"})
    void oneSecondOfUseSetsTheSize(long used, long size) {
        assertThat(demand.fullSize(used, SECONDS.toNanos(1))).isEqualTo(size);
    }

    @Test
    void aFewQuickCallsAreNotTakenForAHighRate() {
        assertThat(demand.fullSize(3, 1_000)).isEqualTo(135);
    }

    @Test
    void theSizeOutlastsALullButNotALongSilence() {
        demand.fullSize(1_000, SECONDS.toNanos(1));

        assertThat(demand.fullSize(1_000, SECONDS.toNanos(6))).isGreaterThan(40_000);
        assertThat(demand.fullSize(1_000, MINUTES.toNanos(15))).isEqualTo(Demand.SMALLEST_SIZE);
        assertThat(demand.fullSize(1_500, MINUTES.toNanos(15) + MILLISECONDS.toNanos(500)))
                .isEqualTo(22_500);
    }
}
