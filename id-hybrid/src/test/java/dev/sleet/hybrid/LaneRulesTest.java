package dev.sleet.hybrid;

import static dev.sleet.core.IdEvent.Code.LANE_AHEAD;
import static dev.sleet.core.IdEvent.Code.LOST_WRITES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.DecodedId;
import dev.sleet.core.ExhaustedException;
import dev.sleet.core.IdLayout;
import dev.sleet.hybrid.FaultyStore.Link;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaneRulesTest extends Rig {

    @Test
    void theFloorIsReferenceTimeIfThatIsLater() {
        start();
        pass(MINUTE);
        stepWall(-HOUR);

        DecodedId id = next();

        assertThat(id.fromSegment()).isTrue();
        assertThat(errorOf(id)).isZero();
    }

    @Test
    void theFloorIsTheMillisecondAfterTheLastIdIfThatIsLater() {
        start();
        next(50_000);
        DecodedId newest = next();
        stepWall(-HOUR);

        DecodedId id = next();

        assertThat(id.fromSegment()).isTrue();
        assertThat(timeOf(id)).isEqualTo(timeOf(newest) + 1);
        assertThat(store.grants).hasSize(1);
    }

    @Test
    void whileCoastingTheFloorHasAHeadStartSoThatTheSegmentIsNotPassedWhenItArrives() {
        store.delayMillis = 100;
        start();
        stepWall(-HOUR);

        drawFor(SECOND, 1);

        assertMode(Mode.SEGMENT, Cause.CLOCK_DISTRUSTED);
        assertThat(store.grants).hasSize(1);
    }

    @Test
    void aSegmentBelowTheLastIdIsDroppedAndTheNextGetsALongerHeadStart() {
        start();
        store.delayMillis = 100;
        stepWall(-HOUR);

        List<DecodedId> drawn = drawFor(SECOND, 1);

        assertThat(store.grants).hasSize(2);
        assertThat(drawn.stream()
                        .filter(DecodedId::fromSegment)
                        .map(Rig::timeOf)
                        .distinct())
                .containsExactly(store.grants.get(1).firstMillis());
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "3, 2", "50, 25", "200, 50"})
    void theStepCoversFourSecondsOfDemandAndAtMostFiftyMilliseconds(int idsPerMilli, long stepMillis) {
        start(builder -> builder.layout(new IdLayout(IdLayout.DEFAULT.epoch(), 41, 10, 8, 32))
                .segmentsOnly(true));

        for (int i = 0; i < 1_200; i++) {
            pass(10);
            ids.nextIds(10 * idsPerMilli);
        }

        assertThat(store.grants.get(store.grants.size() - 1).size()).isEqualTo(stepMillis * 8192);
    }

    @Test
    void theNextSegmentIsFetchedAboutASecondBeforeTheCurrentRunsOut() {
        DecodedId first = start(builder -> builder.segmentsOnly(true));
        long millisWithBoth = 0;

        while (next(50).get(49).time().equals(first.time())) {
            pass(1);
            millisWithBoth += store.grants.size() - 1;
        }

        assertThat(millisWithBoth).isBetween(900L, 1_100L);
    }

    @Test
    void theNextSegmentIsFetchedAtFourSecondsAndTakesOverAtFive() {
        DecodedId first = start(builder -> builder.segmentsOnly(true));

        drawFor(4 * SECOND - 2, 1);
        assertThat(store.grants).hasSize(1);
        assertThat(drawFor(SECOND, 1)).extracting(DecodedId::time).containsOnly(first.time());
        assertThat(store.grants).hasSize(2);

        pass(1);
        assertThat(timeOf(next())).isEqualTo(timeOf(first) + 4 * SECOND);
    }

    @Test
    void anOldSegmentServesUntilANewerArrives() {
        DecodedId first = start(builder -> builder.segmentsOnly(true));
        store.link = Link.DOWN;

        pass(HOUR);
        assertThat(next().time()).isEqualTo(first.time());

        store.link = Link.UP;
        pass(SECOND);
        assertThat(errorOf(next())).isBetween(-SECOND, 0L);
    }

    @Test
    void aProcessInFallbackAsksOnceInFourSecondsSoAThousandStayUnderThreeHundredGrantsASecond() {
        start();
        stepWall(-HOUR);

        drawFor(100 * SECOND, 10);

        assertThat(store.grants).hasSizeBetween(24, 26);
    }

    @Test
    void aLanePushedBeyondTheHorizonRaisesOneAlarmAndAProcessWithALeaseCoasts() {
        start();
        moveLaneTo(now() + YEAR);
        stepWall(-HOUR);

        assertThat(drawFor(HOUR, SECOND)).noneMatch(DecodedId::fromSegment);
        assertMode(Mode.COASTING, Cause.CLOCK_DISTRUSTED);
        assertThat(events.alarms()).containsOnlyOnce(LANE_AHEAD);

        moveLaneTo(now());
        drawFor(10 * SECOND, 100);
        assertMode(Mode.SEGMENT, Cause.CLOCK_DISTRUSTED);
        assertThat(events.alarms()).doesNotContain(LOST_WRITES);
    }

    @Test
    void aProcessWithNoLeaseUsesAPushedLaneRatherThanFail() {
        start();
        moveLaneTo(now() + YEAR);

        ids = builder().segmentsOnly(true).build();

        assertThat(errorOf(next())).isEqualTo(YEAR);
        assertThat(events.alarms()).containsExactly(LANE_AHEAD);
    }

    @Test
    void aSegmentIsNotUsedBetweenItsCommitAndItsReply() {
        start();
        store.delayMillis = 100;
        stepWall(-5 * SECOND);
        next();

        pass(99);

        assertThat(store.grants).hasSize(1);
        assertThat(next().fromSegment()).isFalse();
    }

    @Test
    void aGrantWhoseReplyIsLostCostsAGapAndIsNeverUsed() {
        start();
        store.link = Link.LOSING_REPLIES;
        stepWall(-5 * SECOND);

        assertThat(drawFor(SECOND, 10)).noneMatch(DecodedId::fromSegment);
        assertThat(store.grants).isNotEmpty();
        long endOfGap = laneTime();

        store.link = Link.UP;
        pass(SECOND);
        DecodedId id = next();
        assertThat(id.fromSegment()).isTrue();
        assertThat(timeOf(id)).isGreaterThanOrEqualTo(endOfGap);
    }

    @Test
    void aLoweredCounterRaisesAnAlarmAndTheNextGrantStartsAboveAllThatWasGranted() {
        start(builder -> builder.segmentsOnly(true));
        moveLaneTo(now() - HOUR);

        next(500_000);

        assertThat(store.grants.get(1).range().first())
                .isGreaterThan(store.grants.get(0).range().last());
        assertThat(events.alarms()).containsExactly(LOST_WRITES);
    }

    @Test
    void aLaneAtItsMaximumIsAnErrorThatNoRetryCanMend() {
        start(builder -> builder.segmentsOnly(true));
        moveLaneTo(space().lastTime() + 1);
        next(ids.status().idsBuffered());

        assertThatThrownBy(ids::nextId).isInstanceOf(ExhaustedException.class);
        long before = now();
        assertThatThrownBy(builder().segmentsOnly(true)::build).isInstanceOf(ExhaustedException.class);
        assertThat(now() - before).isLessThan(SECOND);
    }
}
