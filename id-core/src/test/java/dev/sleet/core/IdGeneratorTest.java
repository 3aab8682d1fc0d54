package dev.sleet.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdGeneratorTest {
    @Test
    void aSequentialGeneratorCountsUpSinglyAndInBatches() {
        IdGenerator ids = IdGenerator.sequential(5);

        assertThat(ids.nextId()).isEqualTo(5);
        assertThat(ids.nextIds(0)).isEmpty();
        assertThat(ids.nextIds(3)).containsExactly(6, 7, 8);
    }

    @Test
    void aSequentialGeneratorIsSafeToShare() {
        IdGenerator ids = IdGenerator.sequential(1);

        assertThat(LongStream.range(0, 50_000)
                        .parallel()
                        .map(i -> ids.nextId())
                        .sorted()
                        .toArray())
                .isEqualTo(LongStream.rangeClosed(1, 50_000).toArray());
    }

    @Test
    void aSequentialGeneratorStaysPositive() {
        IdGenerator ids = IdGenerator.sequential(Long.MAX_VALUE);

        assertThat(ids.nextId()).isEqualTo(Long.MAX_VALUE);
        assertThatThrownBy(ids::nextId).isInstanceOf(ExhaustedException.class);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> IdGenerator.sequential(0))
                .withMessageContaining("first=0");
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 1_000_001})
    void aBatchOutOfRangeIsRefused(int count) {
        for (IdGenerator ids :
                List.of(IdGenerator.sequential(1), new TestTime().builder().build())) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> ids.nextIds(count))
                    .withMessage("count=" + count + " must be between 0 and 1000000");
        }
    }
}
