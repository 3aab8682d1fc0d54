package dev.sleet.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdLayout;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class IdSpaceTest {
    @Test
    void theDefaultLaneMapsACounterToItsTimeTheTopFiveWorkerBitsAndItsLowSeventeenBits() {
        IdSpace space = new IdSpace(IdLayout.DEFAULT);
        long counter = 123_456_789L << 17;
        long time = space.timeOfLaneCounter(counter);
        IdRange range = space.laneRange(time, time);

        assertThat(time).isEqualTo(1735689600000L + 123_456_789L);
        assertThat(range.first()).isEqualTo((123_456_789L << 22) | (31L << 17));
        assertThat(range.last()).isEqualTo(range.first() + 131_071);
    }

    @Test
    void theIdsLeftInARangeAreThoseThatACountFinds() {
        IdSpace space = new IdSpace(new IdLayout(Instant.ofEpochMilli(1_000), 8, 3, 2, 2));
        long end = space.lowestId(1_008);

        for (IdRange range : List.of(
                space.workerRange(0, 1_002, 1_005),
                space.workerRange(5, 0, 1_003),
                space.laneRange(1_002, 1_005),
                IdRange.NONE)) {
            for (long id = 0; id < end; id++) {
                long last = id;
                long left = LongStream.range(last + 1, end)
                        .filter(range::contains)
                        .filter(next -> range.contains(last) || space.timeOf(next) > space.timeOf(last))
                        .count();

                assertThat(space.countAfter(range, last))
                        .as("after %d in %s", last, range)
                        .isEqualTo(left);
                assertThat(space.hasRoom(range, last)).isEqualTo(left > 0);
            }
        }
    }

    @Test
    void aRangeEndsWithTheLayout() {
        IdSpace space = new IdSpace(IdLayout.DEFAULT);
        IdRange lane = space.laneRange(space.lastTime(), space.lastTime() + 50);

        assertThat(lane.last()).isEqualTo(Long.MAX_VALUE);
        assertThat(lane.contains(Long.MIN_VALUE)).isFalse();
        assertThat(space.hasRoom(lane, Long.MAX_VALUE)).isFalse();
        assertThat(space.laneRange(space.lastTime() + 1, Long.MAX_VALUE)).isEqualTo(IdRange.NONE);
    }
}
