package dev.sleet.hybrid;

import static dev.sleet.core.IdEvent.Code.LAYOUT_ENDING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.ClosedException;
import dev.sleet.core.DecodedId;
import dev.sleet.core.ExhaustedException;
import dev.sleet.core.IdLayout;
import dev.sleet.core.SetupException;
import dev.sleet.hybrid.FaultyStore.Link;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.store.Tables;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class OneIdSpaceTest extends Rig {

    static Stream<IdLayout> layouts() {
        return Stream.of(
                IdLayout.DEFAULT, IdLayout.TWITTER, IdLayout.JS_SAFE, new IdLayout(START.minusSeconds(1), 36, 1, 2, 1));
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void laneIdsSortAmongSnowflakeIdsAndDecodeWithTheSameLayout(IdLayout layout) {
        start(builder -> builder.layout(layout));

        List<DecodedId> before = drawFor(SECOND, 10);
        stepWall(HOUR);
        List<DecodedId> during = drawFor(MINUTE, 10);
        stepWall(-HOUR);
        List<DecodedId> after = drawFor(SECOND, 10);

        assertThat(before).allMatch(id -> id.worker() <= layout.maxWorkerId());
        assertThat(during).allMatch(id -> id.worker() > layout.maxWorkerId());
        assertThat(after).allMatch(id -> id.worker() <= layout.maxWorkerId());
    }

    @Test
    void everyWorkerBelowTheLaneIsLeasedAndNoneInIt() {
        List<OptionalInt> workers = Stream.generate(() ->
                        builder().layout(IdLayout.JS_SAFE).build().status().worker())
                .limit(57)
                .toList();

        assertThat(workers.stream().flatMapToInt(OptionalInt::stream).sorted().toArray())
                .isEqualTo(IntStream.range(0, 56).toArray());
        assertThat(workers.get(56)).isEmpty();
    }

    @Test
    void theLanesCounterMapsToTimeTheTopFiveWorkerBitsAndItsLowSeventeenBits() {
        start(builder -> builder.segmentsOnly(true));
        store.link = Link.DOWN;

        next(ids.status().idsBuffered());

        long n = space().laneCounterAt(laneTime()) - 1;
        assertThat(last).isEqualTo(((n >> 17) << 22) | (31L << 17) | (n & 0x1FFFF));
    }

    @Test
    void mustExceedRefusesALayoutBelowTheIdsInUseBeforeAnythingIsStored() {
        long inUse = IdLayout.TWITTER.highestId(START.minusSeconds(1));

        assertThatThrownBy(() -> builder().mustExceed(inUse).build())
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("mustExceed=" + inUse, "TWITTER");

        assertThat(store.<List<?>>directly(Tables::namespaces)).isEmpty();
        assertThat(store.<List<?>>directly(tables -> tables.workers("default"))).isEmpty();
        assertThat(store.<List<?>>directly(
                        tables -> tables.counters(CounterTable.ID_SEGMENT).all()))
                .isEmpty();
        assertThat(builder().layout(IdLayout.TWITTER).mustExceed(inUse).build().nextId())
                .isGreaterThan(inUse);
    }

    @Test
    void theEndOfTheLayoutIsWarnedAboutOnceAYearAhead() {
        start(builder -> builder.layout(endingIn(YEAR + MINUTE)));

        pass(MINUTE - SECOND);
        assertThat(events.codes()).isEmpty();
        drawFor(MINUTE, SECOND);
        assertThat(events.codes()).containsExactly(LAYOUT_ENDING);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void passingTheLastMillisecondIsAnErrorAndNeverANegativeId(boolean segmentsOnly) {
        IdLayout layout = endingIn(SECOND);
        start(builder -> builder.layout(layout).segmentsOnly(segmentsOnly));
        drawFor(SECOND - 1, 1);

        pass(1);

        assertThatThrownBy(ids::nextId)
                .isInstanceOfSatisfying(
                        ExhaustedException.class,
                        e -> assertThat(e.isRetryable()).isFalse());
        assertThat(ids.status().canIssue()).isFalse();
        assertThatThrownBy(() -> builder().layout(layout).build()).isInstanceOf(ExhaustedException.class);
    }

    @Test
    void aBurstIntoTheLastMillisecondEndsInAnErrorAndNeverANegativeId() {
        start(builder -> builder.layout(endingIn(5)));

        assertThatThrownBy(() -> IntStream.range(0, 1_000_000).forEach(i -> next()))
                .isInstanceOf(ExhaustedException.class);
        assertThat(ids.layout().decode(last).time()).isEqualTo(ids.layout().lastInstant());
    }

    @ParameterizedTest
    @CsvSource({"false, 1", "true, 5000"})
    void eachMillisecondAndEachSegmentStartsAtRandomInTheSecondQuarter(boolean segmentsOnly, long period) {
        start(builder -> builder.segmentsOnly(segmentsOnly));

        List<Integer> starts =
                drawFor(200 * period, period).stream().map(DecodedId::sequence).toList();

        assertThat(starts).allMatch(sequence -> sequence >= 1024 && sequence <= 2047);
        assertThat(Set.copyOf(starts)).hasSizeGreaterThan(150);
    }

    /** Draws one ID for each stream every 10 ms, and allows five standard deviations of the chi-squared statistic. */
    @ParameterizedTest
    @CsvSource({"false, 1", "false, 2", "true, 1", "true, 2"})
    void sparseIdsSpreadEvenlyOverShards(boolean segmentsOnly, int streams) {
        start(builder -> builder.segmentsOnly(segmentsOnly));
        int rounds = 20_480;
        long[][] drawn = new long[streams][rounds];
        for (int round = 0; round < rounds; round++) {
            pass(10);
            for (long[] stream : drawn) {
                stream[round] = ids.nextId();
            }
        }
        for (long[] stream : drawn) {
            for (int shards : new int[] {2, 16, 1024}) {
                long[] counts = new long[shards];
                Arrays.stream(stream).forEach(id -> counts[(int) (id % shards)]++);
                double even = (double) rounds / shards;
                double chiSquared = Arrays.stream(counts)
                        .mapToDouble(n -> (n - even) * (n - even) / even)
                        .sum();
                assertThat(chiSquared).as("modulo %d", shards).isLessThan(shards + 5 * Math.sqrt(2.0 * shards));
            }
        }
    }

    @Test
    void closeStopsIdsWithinTheMillisecondThatWasBeingCounted() {
        start();

        ids.close();

        assertThatThrownBy(ids::nextId).isInstanceOf(ClosedException.class);
    }

    /** Returns a layout of 63 bits, so that one more millisecond would reach the sign. */
    private static IdLayout endingIn(long millis) {
        return new IdLayout(START.plusMillis(millis - (1L << 40) + 1), 40, 11, 12, 32);
    }
}
