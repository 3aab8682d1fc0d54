package dev.sleet.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnowflakeIdGeneratorTest {
    private final TestTime time = new TestTime();

    @Test
    void anIdHoldsTheClocksTimeAndTheWorker() {
        SnowflakeIdGenerator ids =
                time.builder().layout(IdLayout.TWITTER).workerId(991).build();
        time.stepWallClock(86_400_000);

        DecodedId parts = ids.layout().decode(ids.nextId());

        assertThat(parts.time()).isEqualTo("2026-03-05T05:06:07Z");
        assertThat(parts.worker()).isEqualTo(ids.workerId()).isEqualTo(991);
        assertThat(parts.fromSegment()).isFalse();
    }

    @Test
    void theFirstIdOfALayoutIsPositive() {
        IdLayout fromNow = new IdLayout(TestTime.START, 41, 10, 2, 0);

        assertThat(time.builder().layout(fromNow).workerId(0).build().nextId()).isPositive();
    }

    @Test
    void theLargestBatchRisesAndStaysWithItsWorker() {
        IdGenerator ids = time.builder().build();

        long[] batch = ids.nextIds(IdGenerator.MAX_BATCH);

        assertThat(batch).hasSize(1_000_000);
        assertThat(IntStream.range(1, batch.length).filter(i -> batch[i] <= batch[i - 1]))
                .isEmpty();
        assertThat(LongStream.of(batch).filter(id -> ((id >> 12) & 1_023) != 7)).isEmpty();
        assertThat(ids.nextId()).isGreaterThan(batch[999_999]);
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 992, 1_023, 1_024, Integer.MAX_VALUE})
    void aWorkerOutOfRangeOrInTheLaneIsRefused(int worker) {
        assertRefused(
                "workerId=" + worker, () -> time.builder().workerId(worker).build());
    }

    @Test
    void aLaneWorkerNeedsALayoutWithNoLane() {
        IdLayout open = IdLayout.DEFAULT.withoutLane();

        assertRefused("withoutLane()", () -> time.builder().workerId(1_023).build());
        assertRefused(
                "workerId=1024",
                () -> time.builder().layout(open).workerId(1_024).build());
        assertThat(time.builder().layout(open).workerId(1_023).build().nextIds(5_000))
                .isSorted()
                .satisfies(ids -> assertThat(LongStream.of(ids))
                        .allMatch(id -> open.decode(id).worker() == 1_023));
    }

    @Test
    void aSettingThatIsMissingOrOutOfRangeIsNamed() {
        assertRefused(
                "workerId is not set", () -> SnowflakeIdGenerator.builder().build());
        assertRefused("needs a database", () -> time.builder().rollbackPolicy(RollbackPolicy.fallback()));
        assertRefused("maxLead=PT-0.001S", () -> time.builder().maxLead(Duration.ofMillis(-1)));
        assertRefused("maxLead=PT2M", () -> time.builder().maxLead(Duration.ofMinutes(2)));
        assertRefused("callTimeout=PT0S", () -> time.builder().callTimeout(Duration.ZERO));
        assertRefused("mustExceed=-1", () -> time.builder().mustExceed(-1));
    }

    @Test
    void aLayoutWhoseIdsWouldBeBelowThoseInUseIsRefused() {
        long inUse = IdLayout.TWITTER.highestId(TestTime.START.minusMillis(1));

        assertThatThrownBy(time.builder().mustExceed(inUse)::build)
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("mustExceed=" + inUse, "TWITTER");
        assertThat(time.builder()
                        .mustExceed(inUse)
                        .layout(IdLayout.TWITTER)
                        .build()
                        .nextId())
                .isGreaterThan(inUse);
    }

    @Test
    void aClockOutsideTheLayoutIsRefusedAtStart() {
        assertThatThrownBy(time.builder().clock(InstantSource.fixed(Instant.EPOCH))::build)
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("before the layout's epoch");
        assertThatThrownBy(time.builder()
                        .clock(() -> IdLayout.DEFAULT.lastInstant().plusMillis(1))::build)
                .isInstanceOf(ExhaustedException.class);
    }

    @Test
    void theEndOfTheLayoutIsWarnedOfAYearAheadAndIsThenAnErrorNeverANegativeId() {
        long year = Duration.ofDays(365).toMillis();
        time.stepWallClock(
                Duration.between(TestTime.START, IdLayout.DEFAULT.lastInstant()).toMillis() - year);
        IdGenerator ids = time.builder().build();
        ids.nextId();
        assertThat(time.events).isEmpty();

        time.pass(1);
        ids.nextId();
        assertThat(time.codes()).containsExactly(IdEvent.Code.LAYOUT_ENDING);
        time.pass(year - 1);
        assertThat(ids.nextId()).isPositive();
        time.pass(1);

        assertThatThrownBy(ids::nextId)
                .isInstanceOfSatisfying(
                        ExhaustedException.class,
                        e -> assertThat(e.isRetryable()).isFalse())
                .hasMessageContaining("2094-09-07");
        assertThat(time.events).hasSize(1);
    }

    @Test
    void aBurstCannotCountOnPastTheLargestId() {
        IdGenerator ids = time.builder()
                .layout(IdLayout.DEFAULT.withoutLane())
                .workerId(1_023)
                .maxLead(Duration.ofSeconds(1))
                .clock(InstantSource.fixed(IdLayout.DEFAULT.lastInstant()))
                .build();
        int left = (int) (Long.MAX_VALUE - ids.nextId());

        assertThat(ids.nextIds(left)).endsWith(Long.MAX_VALUE);
        assertThatThrownBy(ids::nextId).isInstanceOf(ExhaustedException.class);
        assertThatThrownBy(() -> ids.nextIds(2)).isInstanceOf(ExhaustedException.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void eachOfAFewSparseStreamsSpreadsEvenlyOverShards(int streams) {
        IdGenerator ids = time.builder().build();
        long[][] drawn = new long[streams][51_200];
        for (int i = 0; i < drawn[0].length; i++) {
            time.pass(10);
            for (long[] stream : drawn) {
                stream[i] = ids.nextId();
            }
        }

        for (long[] stream : drawn) {
            for (int shards : new int[] {2, 16, 1_024}) {
                int[] counts = new int[shards];
                LongStream.of(stream).forEach(id -> counts[(int) (id % shards)]++);
                double mean = (double) stream.length / shards;
                assertThat(IntStream.of(counts))
                        .as("IDs in each of %d shards, within five standard deviations", shards)
                        .allMatch(count -> Math.abs(count - mean) < 5 * Math.sqrt(mean));
            }
        }
    }

    private static void assertRefused(String message, Supplier<?> setting) {
        assertThatIllegalArgumentException().isThrownBy(setting::get).withMessageContaining(message);
    }
}
