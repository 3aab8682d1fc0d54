package dev.sleet.hybrid;

import static dev.sleet.core.IdEvent.Code.CLOCK_DISTRUSTED;
import static dev.sleet.core.IdEvent.Code.CLOCK_LEAPT;
import static dev.sleet.core.IdEvent.Code.CLOCK_RECOVERED;
import static dev.sleet.core.IdEvent.Code.CLOCK_ROLLBACK;
import static dev.sleet.core.IdEvent.Code.CLOCK_SKEW;
import static dev.sleet.core.IdEvent.Code.DATABASE_CLOCK_JUMPED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.DecodedId;
import dev.sleet.hybrid.FaultyStore.Link;
import dev.sleet.segment.internal.store.Store.Queue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the default policy does in each fault of a clock. */
class ClockBehaviourTest extends Rig {

    @Test
    void clockBackByUpToASecondKeepsTheLastTimeAndCountsOn() {
        DecodedId before = start();
        stepWall(-SECOND);

        assertThat(drawFor(SECOND, 10)).extracting(DecodedId::time).containsOnly(before.time());
        pass(1);
        assertThat(timeOf(next())).isEqualTo(timeOf(before) + 1);
        assertThat(events.codes()).isEmpty();
    }

    @Test
    void clockBackByMoreAlarmsAsksTheDatabaseAndCoastsUntilTheSegmentArrives() {
        start();
        int visits = store.requests(Queue.LEASE);
        store.delayMillis = 100;
        stepWall(-5 * SECOND);

        assertThat(timeTakenBy(() -> assertThat(next(100)).noneMatch(DecodedId::fromSegment)))
                .isZero();
        assertMode(Mode.COASTING, Cause.CLOCK_ROLLBACK);
        assertThat(store.requests(Queue.LEASE)).isEqualTo(visits + 1);
        assertThat(store.requests(Queue.LANE)).isOne();

        pass(100);
        assertThat(next().fromSegment()).isTrue();
        assertMode(Mode.SEGMENT, Cause.CLOCK_ROLLBACK);
        assertThat(ids.status().skew()).hasSeconds(-5);
        assertThat(events.alarms()).containsExactly(CLOCK_ROLLBACK);
    }

    @Test
    void snowflakeReturnsAtOnceWhenTheClockPassesTheLastIdFromBeforeTheSwitch() {
        start();
        stepWall(-3 * SECOND);

        assertThat(drawFor(3 * SECOND, 1)).allMatch(DecodedId::fromSegment);
        pass(1);

        assertThat(next().worker()).isEqualTo(worker());
        assertMode(Mode.SNOWFLAKE, Cause.NONE);
        assertThat(events.codes()).containsOnlyOnce(CLOCK_RECOVERED);
    }

    @Test
    void snowflakeDoesNotReturnWhileTheNewestIdIsMoreThanTheSkewAheadOfTheClock() {
        long faultAt = timeOf(start());
        stepWall(-9 * SECOND);
        next();
        moveLaneTo(faultAt + 12 * SECOND);
        pass(6 * SECOND);
        assertThat(timeOf(next())).isEqualTo(faultAt + 12 * SECOND);

        pass(5 * SECOND - 1);
        assertMode(Mode.SEGMENT, Cause.CLOCK_ROLLBACK);
        pass(1);
        assertMode(Mode.SNOWFLAKE, Cause.NONE);
    }

    @Test
    void snowflakeDoesNotReturnWithoutALease() {
        neighbour(0).workerIds(7, 7).build();
        start(builder -> builder.workerIds(7, 7));
        stepWall(-2 * SECOND);
        assertMode(Mode.SEGMENT, Cause.CLOCK_ROLLBACK);

        pass(3 * SECOND);

        assertMode(Mode.SEGMENT, Cause.NO_LEASE);
    }

    @Test
    void relapsesHoldOffTheReturnForASecondDoublingToThirtyUntilAQuietMinute() {
        start();

        assertThat(Stream.generate(this::holdOffAfterAFault).limit(8))
                .containsExactly(0L, 1_000L, 2_000L, 4_000L, 8_000L, 16_000L, 30_000L, 30_000L);
        pass(MINUTE);
        assertThat(holdOffAfterAFault()).isZero();
        assertThat(holdOffAfterAFault()).isEqualTo(SECOND);
    }

    @Test
    void clockFarBehindLeavesSegmentsKeepingTrueTimeUntilItIsPutRight() {
        start();
        stepWall(-MINUTE);

        assertThat(drawFor(5 * MINUTE, 100)).allMatch(DecodedId::fromSegment);
        assertMode(Mode.SEGMENT, Cause.CLOCK_DISTRUSTED);
        assertThat(ids.status().skew()).hasMinutes(-1);
        assertThat(events.alarms()).containsExactly(CLOCK_ROLLBACK, CLOCK_DISTRUSTED);

        stepWall(MINUTE);
        assertThat(errorOf(next())).isZero();
        assertMode(Mode.SNOWFLAKE, Cause.NONE);
    }

    @Test
    void clockFarForwardGoesOnWithAnAlarmOnceTheDatabaseAgrees() {
        start();
        store.delayMillis = 100;
        store.clockOffsetMillis = HOUR;
        stepWall(HOUR);

        assertThat(timeTakenBy(() -> assertThat(errorOf(next())).isEqualTo(HOUR)))
                .isEqualTo(100);
        assertMode(Mode.SNOWFLAKE, Cause.NONE);
        assertThat(events.codes()).containsExactly(CLOCK_LEAPT);
    }

    @Test
    void clockFarForwardLeadsToSegmentsIfTheDatabaseDisagrees() {
        start();
        store.delayMillis = 100;
        stepWall(HOUR);

        assertThat(timeTakenBy(() -> assertThat(errorOf(next())).isZero())).isEqualTo(100);
        drawFor(MINUTE, 100);
        assertMode(Mode.SEGMENT, Cause.CLOCK_DISTRUSTED);
        assertThat(events.alarms()).containsExactly(CLOCK_DISTRUSTED);
    }

    @Test
    void clockFarForwardCostsOneBoundedWaitIfTheDatabaseIsSilent() {
        start();
        store.link = Link.SILENT;
        stepWall(HOUR);

        assertThat(timeTakenBy(this::next)).isEqualTo(500);
        assertThat(timeTakenBy(() -> drawFor(MINUTE, 100))).isEqualTo(MINUTE);
        assertMode(Mode.COASTING, Cause.CLOCK_DISTRUSTED);
    }

    @ParameterizedTest
    @ValueSource(longs = {-HOUR, YEAR})
    void aJumpOfTheDatabasesClockOnlyRaisesAnAlarm(long jump) {
        start();
        store.clockOffsetMillis = jump;

        assertThat(drawFor(HOUR, SECOND)).noneMatch(DecodedId::fromSegment);
        assertThat(events.codes()).containsExactly(DATABASE_CLOCK_JUMPED, CLOCK_SKEW);
        assertThat(ids.status().skew()).hasMillis(-jump);
        assertThat(row(worker()).untilMillis()).isBetween(now(), now() + HORIZON);
    }

    @Test
    void aSkewOverASecondIsAWarning() {
        start();
        store.clockOffsetMillis = SECOND;
        pass(MINUTE);
        assertThat(events.codes()).isEmpty();

        store.clockOffsetMillis = SKEW;
        pass(MINUTE);
        assertThat(events.codes()).containsExactly(CLOCK_SKEW);
    }

    private long holdOffAfterAFault() {
        pass(10);
        next();
        stepWall(-2 * SECOND);
        assertThat(next().fromSegment()).isTrue();
        stepWall(2 * SECOND);
        pass(10);
        return timeTakenBy(() -> {
            for (int step = 0; step < 600 && next().fromSegment(); step++) {
                pass(100);
            }
        });
    }
}
