package dev.sleet.hybrid;

import static dev.sleet.core.IdEvent.Code.DATABASE_CLOCK_JUMPED;
import static dev.sleet.core.IdEvent.Code.LANE_AHEAD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.DecodedId;
import dev.sleet.core.IdLayout;
import dev.sleet.hybrid.FaultyStore.Link;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules that keep ID time within {@code maxClockSkew} of the truth. */
class TrueToTimeTest extends Rig {

    @Test
    void aSegmentMoreThanTheSkewAheadIsNotEnteredWhileTheLeaseCanCoast() {
        start();
        moveLaneTo(now() + MINUTE);
        stepWall(-HOUR);

        assertThat(drawFor(MINUTE - SKEW - 100, 100)).noneMatch(DecodedId::fromSegment);
        assertMode(Mode.COASTING, Cause.CLOCK_DISTRUSTED);
        assertThat(drawFor(MINUTE, 100)).allMatch(DecodedId::fromSegment);
        assertThat(events.alarms()).doesNotContain(LANE_AHEAD);
    }

    @Test
    void aSegmentMoreThanTheSkewBehindGivesWayToCoastingAtReferenceTime() {
        start();
        pass(1);
        stepWall(-HOUR);
        next();
        store.link = Link.DOWN;

        assertThat(drawFor(SKEW, 100)).allMatch(DecodedId::fromSegment);
        pass(1);

        assertThat(errorOf(next())).isZero();
        assertMode(Mode.COASTING, Cause.CLOCK_DISTRUSTED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCallWaitsForTheDatabaseWhenAllThatItHoldsIsStale(boolean segmentsOnly) {
        start(builder -> builder.segmentsOnly(segmentsOnly));
        store.delayMillis = 100;
        pause(HOUR);

        assertThat(timeTakenBy(() -> assertThat(errorOf(next())).isBetween(-100L, 0L)))
                .isEqualTo(100);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void thatWaitComesOnceAndLastsHalfOfCallTimeoutAtMost(boolean segmentsOnly) {
        start(builder -> builder.segmentsOnly(segmentsOnly).callTimeout(Duration.ofMillis(600)));
        store.link = Link.SILENT;
        pause(HOUR);

        assertThat(timeTakenBy(this::next)).isEqualTo(300);
        pass(SECOND);
        assertThat(timeTakenBy(() -> next(10_000))).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void thatWaitIsSkippedIfRequestsAreAlreadyFailing(boolean segmentsOnly) {
        start(builder -> builder.segmentsOnly(segmentsOnly));
        store.link = Link.DOWN;
        pass(9 * SECOND);
        pause(HOUR);

        assertThat(timeTakenBy(this::next)).isZero();
    }

    @Test
    void aLeaseHolderNeverJumpsToASegmentBeyondTheStartOfItsReserve() {
        start();
        store.leaseLinkIsDown = true;

        pass(HOUR);

        assertThat(store.grants).isNotEmpty();
        assertThat(next().worker()).isEqualTo(worker());
        assertMode(Mode.COASTING, Cause.LEASE_ENDING);
    }

    @Test
    void aBurstNeverCountsOnPastCarriedTimePlusTheSkew() {
        start(builder -> builder.layout(IdLayout.JS_SAFE));
        stepWall(SKEW - 100);

        assertThat(LongStream.generate(() -> errorOf(next())).limit(64 * 500).max())
                .hasValue(SKEW);
    }

    @Test
    void aLastIdJustBeyondTheSkewDoesNotOpenTheWayToASegmentFarBeyondIt() {
        start();
        stepWall(SKEW);
        next();
        moveLaneTo(now() + 2 * SKEW - SECOND);
        store.clockOffsetMillis = -1;
        stepWall(-SKEW);

        assertThat(errorOf(next())).isLessThanOrEqualTo(SKEW + 1);
    }

    @Test
    void aLaneFloorIsNeverMoreThanAQuarterOfTheSkewBehindCarriedTime() {
        stepWall(-9 * SECOND);

        ids = builder().segmentsOnly(true).build();

        assertThat(errorOf(next())).isEqualTo(-SKEW / 4);
        assertThat(drawFor(MINUTE, 100)).allMatch(DecodedId::fromSegment);
    }

    @ParameterizedTest
    @ValueSource(longs = {-10, 10})
    void aDatabaseClockThatDriftsAwayNeverGetsARightWallClockDistrusted(long driftPerRenewal) {
        start();
        for (int i = 0; i < 1_600; i++) {
            store.clockOffsetMillis += driftPerRenewal;
            pass(11 * SECOND);
        }

        // Two right clocks round differently.
        stepWall(-Long.signum(driftPerRenewal));

        assertThat(drawFor(MINUTE, 100)).noneMatch(DecodedId::fromSegment);
        assertThat(events.alarms()).containsExactly(DATABASE_CLOCK_JUMPED);
    }

    @Test
    void aWallClockThatStopsKeepsIdTimeWithinTheSkew() {
        long stopsAt = now() + 500;
        start(builder -> builder.clock(() -> Instant.ofEpochMilli(Math.min(now(), stopsAt))));

        drawFor(MINUTE, 100);

        assertMode(Mode.SEGMENT, Cause.CLOCK_DISTRUSTED);
    }
}
