package dev.sleet.hybrid;

import static dev.sleet.core.IdEvent.Code.DATABASE_FAILING;
import static dev.sleet.core.IdEvent.Code.DATABASE_RECOVERED;
import static dev.sleet.core.IdEvent.Code.LEASE_CLAIMED;
import static dev.sleet.core.IdEvent.Code.NO_FREE_WORKER;
import static dev.sleet.core.IdEvent.Code.RESERVE_REACHED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.DecodedId;
import dev.sleet.core.IdLayout;
import dev.sleet.core.UnavailableException;
import dev.sleet.hybrid.FaultyStore.Link;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What happens when sequence numbers, worker IDs or the database run short. */
class ShortageBehaviourTest extends Rig {

    @Test
    void aUsedUpSequenceCarriesIntoTheNextMillisecondWithNoWait() {
        DecodedId first = start();

        assertThat(timeTakenBy(() -> next(4095 - first.sequence()))).isZero();
        assertThat(next()).isEqualTo(new DecodedId(first.time().plusMillis(1), worker(), 0, false));
        assertThat(now()).isEqualTo(timeOf(first));
    }

    @ParameterizedTest
    @EnumSource
    void inEveryModeIdTimeCountsOnNoFasterThanNanoTimePlusMaxLeadAndThenCallersWait(Mode mode) {
        long firstTime = timeOf(start(builder -> builder.layout(IdLayout.JS_SAFE)));
        long startedAt = now();
        store.link = mode == Mode.COASTING ? Link.DOWN : Link.UP;
        stepWall(mode == Mode.SNOWFLAKE ? 0 : -5 * SECOND);

        long greatestLead = 0;
        while (now() - startedAt < 300) {
            DecodedId id = next();
            greatestLead = Math.max(greatestLead, timeOf(id) - firstTime - (now() - startedAt));
        }

        assertThat(greatestLead).isBetween(250L, 251L);
        assertThat(ids.status().mode()).isEqualTo(mode);
    }

    @Test
    void databaseDownLeavesSnowflakeUntilTheReserveAndThenCoastsWithTimeNearlyStill() {
        start();
        store.link = Link.DOWN;

        pass(9 * MINUTE - 2);
        assertThat(errorOf(next())).isZero();
        assertMode(Mode.SNOWFLAKE, Cause.NONE);
        assertThat(events.codes()).containsExactly(DATABASE_FAILING);

        pass(HOUR);
        assertMode(Mode.COASTING, Cause.LEASE_ENDING);
        assertThat(ids.status().reserveLeft()).isEqualTo(245_760_000);
        assertThat(ids.status().leaseLeft()).isZero();
        assertThat(next(4096)).allMatch(id -> timeOf(id) - START.toEpochMilli() - 9 * MINUTE <= 1);
        assertThat(events.alarms()).containsExactly(RESERVE_REACHED);

        store.link = Link.UP;
        pass(2 * SECOND);
        assertThat(errorOf(next())).isZero();
        assertMode(Mode.SNOWFLAKE, Cause.NONE);
    }

    @Test
    void everyIdOfTheReserveCanBeSpentAndNoneBeyondIt() {
        start(builder -> builder.leaseHorizon(Duration.ofSeconds(1)).renewEvery(Duration.ofMillis(100)));
        long until = row(worker()).untilMillis();
        store.link = Link.DOWN;
        pass(MINUTE);
        next(4095 - next().sequence());
        assertThat(ids.status().reserveLeft()).isEqualTo(100 * 4096);

        next(100 * 4096 - 1);
        assertThat(ids.status().reserveLeft()).isOne();
        assertThat(next()).isEqualTo(new DecodedId(Instant.ofEpochMilli(until), worker(), 4095, false));

        assertThat(ids.status().canIssue()).isFalse();
        assertThatThrownBy(ids::nextId)
                .isInstanceOf(UnavailableException.class)
                .hasMessageContainingAll("reserve is spent", FaultyStore.REFUSAL);
        store.link = Link.UP;
        assertThat(errorOf(next())).isBetween(-SECOND, 0L);
    }

    @Test
    void databaseDownAndClockWrongUsesUpTheBuffersAndThenCoasts() {
        loseDatabaseWhileOnSegments();

        assertThat(next(ids.status().idsBuffered())).isNotEmpty().allMatch(DecodedId::fromSegment);
        assertThat(next().worker()).isEqualTo(worker());
        assertMode(Mode.COASTING, Cause.CLOCK_DISTRUSTED);
        assertThat(ids.status().failedCalls()).isZero();
    }

    @Test
    void coastingEndsInSegmentsIfTheDatabaseRecoversFirst() {
        loseDatabaseWhileOnSegments();
        drawFor(MINUTE, 100);
        assertMode(Mode.COASTING, Cause.CLOCK_DISTRUSTED);

        store.link = Link.UP;
        drawFor(2 * SECOND, 100);

        assertMode(Mode.SEGMENT, Cause.CLOCK_DISTRUSTED);
        assertThat(events.messages(DATABASE_FAILING))
                .as("one for renewals, one for segments")
                .hasSize(2);
        assertThat(events.messages(DATABASE_RECOVERED)).hasSize(2);
    }

    @Test
    void coastingEndsInSnowflakeIfTheClockRecoversFirst() {
        loseDatabaseWhileOnSegments();
        drawFor(MINUTE, 100);

        stepWall(HOUR);

        assertMode(Mode.SNOWFLAKE, Cause.NONE);
    }

    @Test
    void everyReportOfAFailingDatabaseIsEndedEvenIfNoMoreSegmentsAreNeeded() {
        loseDatabaseWhileOnSegments();
        drawFor(MINUTE, 100);
        stepWall(HOUR);
        drawFor(SECOND, 100);

        store.link = Link.UP;
        drawFor(MINUTE, 100);

        assertThat(events.messages(DATABASE_RECOVERED)).hasSameSizeAs(events.messages(DATABASE_FAILING));
    }

    @Test
    void everyWorkerIdTakenMeansSegmentsUntilOneCanBeClaimed() {
        HybridIdGenerator holder = neighbour(0).workerIds(7, 7).build();
        ids = builder().workerIds(7, 7).build();

        assertThat(drawFor(MINUTE, 100)).allMatch(DecodedId::fromSegment);
        assertMode(Mode.SEGMENT, Cause.NO_LEASE);

        holder.close();
        drawFor(11 * SECOND, 100);
        assertThat(next().worker()).isEqualTo(7);
        assertMode(Mode.SNOWFLAKE, Cause.NONE);
        assertThat(events.codes()).containsOnlyOnce(NO_FREE_WORKER, LEASE_CLAIMED);
    }

    @ParameterizedTest
    @CsvSource({"DOWN, The test refused", "SILENT, has not answered"})
    void nothingLeftInMemoryWaitsForCallTimeoutAndThenGivesARetryableErrorWithTheCause(Link link, String cause) {
        start(builder -> builder.segmentsOnly(true));
        store.link = link;
        next(ids.status().idsBuffered());
        long before = now();

        assertThatThrownBy(ids::nextId)
                .isInstanceOfSatisfying(
                        UnavailableException.class,
                        e -> assertThat(e.isRetryable()).isTrue())
                .hasMessageContainingAll("no lease is held", cause);

        assertThat(now() - before).isEqualTo(SECOND);
        assertThat(ids.status().failedCalls()).isOne();
        assertThat(ids.status().canIssue()).isFalse();
    }

    @Test
    void nothingLeftInMemorySucceedsIfASegmentArrivesWithinCallTimeout() {
        start(builder -> builder.segmentsOnly(true));
        store.delayMillis = 900;
        next(ids.status().idsBuffered());

        assertThat(timeTakenBy(this::next)).isEqualTo(900);
    }

    private void loseDatabaseWhileOnSegments() {
        start();
        stepWall(-HOUR);
        assertThat(next().fromSegment()).isTrue();
        store.link = Link.DOWN;
    }
}
