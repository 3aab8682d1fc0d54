package dev.sleet.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdLayoutTest {
    private static final Instant EPOCH = IdLayout.DEFAULT.epoch();

    /** These IDs are in users' tables. A change that fails here would give them another meaning. */
    @ParameterizedTest
    @CsvSource({
        "DEFAULT, 154816655766090753, 7, 1025, false",
        "DEFAULT, 154816655770124288, 992, 0, true",
        "TWITTER, 2029060798264770559, 991, 4095, false",
        "TWITTER, 2029060798264897537, 1023, 1, true",
        "JS_SAFE, 151188140400127, 55, 63, false",
        "JS_SAFE, 151188140400145, 56, 17, true"
    })
    void presetsDecodeAsTheyAlwaysHave(String preset, long id, int worker, int sequence, boolean fromSegment)
            throws ReflectiveOperationException {
        IdLayout layout = (IdLayout) IdLayout.class.getField(preset).get(null);

        assertThat(layout.decode(id))
                .isEqualTo(new DecodedId(Instant.parse("2026-03-04T05:06:07.089Z"), worker, sequence, fromSegment));
    }

    @Test
    void presetsEndWhenAndWhereTheyAlwaysHave() {
        assertThat(IdLayout.DEFAULT.lastInstant()).isEqualTo("2094-09-07T15:47:35.551Z");
        assertThat(IdLayout.TWITTER.lastInstant()).isEqualTo("2080-07-10T17:30:30.208Z");
        assertThat(IdLayout.DEFAULT.highestId(IdLayout.DEFAULT.lastInstant())).isEqualTo(Long.MAX_VALUE);
        assertThat(IdLayout.JS_SAFE.highestId(IdLayout.JS_SAFE.lastInstant())).isEqualTo((1L << 53) - 1);
    }

    @Test
    void withoutALaneEveryWorkerIsAProcess() {
        IdLayout open = IdLayout.DEFAULT.withoutLane();

        assertThat(IdLayout.DEFAULT.maxWorkerId()).isEqualTo(991);
        assertThat(open.maxWorkerId()).isEqualTo(1_023);
        assertThat(open.decode(Long.MAX_VALUE).fromSegment()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "7, 10, 12, 32, timeBits=7",
        "51, 2, 2, 1, timeBits=51",
        "41, 0, 12, 0, workerBits=0",
        "41, 10, 1, 32, sequenceBits=1",
        "42, 10, 12, 32, add up to 63",
        "41, 10, 12, 3, laneWorkers=3",
        "41, 10, 12, 1024, laneWorkers=1024",
        "41, 10, 12, -2147483648, laneWorkers=-2147483648"
    })
    void aPartOutOfRangeIsNamed(int time, int worker, int sequence, int lane, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new IdLayout(EPOCH, time, worker, sequence, lane))
                .withMessageContaining(message);
    }

    @Test
    void anEpochMustBeAWholeMillisecondInRange() {
        for (Instant epoch : List.of(EPOCH.plusNanos(1), Instant.EPOCH.minusMillis(1), Instant.MAX)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> new IdLayout(epoch, 41, 10, 12, 32))
                    .withMessageContaining("epoch=" + epoch);
        }
    }

    @Test
    void anIdOrATimeOutsideTheLayoutIsRefused() {
        IdLayout layout = IdLayout.JS_SAFE;

        for (long id : new long[] {-1, Long.MIN_VALUE, 1L << 53}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> layout.decode(id))
                    .withMessageContaining("id=" + id);
        }
        for (Instant time :
                List.of(EPOCH.minusNanos(1), layout.lastInstant().plusMillis(1), Instant.MIN, Instant.MAX)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> layout.lowestId(time))
                    .withMessageContaining("time=");
            assertThatIllegalArgumentException().isThrownBy(() -> layout.highestId(time));
        }
    }
}
