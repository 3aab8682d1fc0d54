package dev.sleet.hybrid;

import static dev.sleet.core.IdEvent.Code.CLOCK_DISTRUSTED;
import static dev.sleet.core.IdEvent.Code.CLOCK_RECOVERED;
import static dev.sleet.core.IdEvent.Code.CLOCK_ROLLBACK;
import static dev.sleet.core.IdEvent.Code.CLOCK_SKEW;
import static dev.sleet.core.IdEvent.Code.MODE_CHANGED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.DecodedId;
import dev.sleet.hybrid.FaultyStore.Link;
import dev.sleet.segment.internal.store.Store.Queue;
import dev.sleet.segment.internal.store.WorkerRow;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModesTest extends Rig {

    @Test
    void snowflakeIssuesFromTheLeaseAtTheWallClock() {
        start();
        pass(7);

        DecodedId id = next();

        assertThat(id.worker()).isEqualTo(worker());
        assertThat(errorOf(id)).isZero();
        assertThat(ids.status())
                .isEqualTo(new HybridStatus(
                        Mode.SNOWFLAKE,
                        Cause.NONE,
                        true,
                        OptionalInt.of(id.worker()),
                        Duration.ZERO,
                        Duration.ofMillis(HORIZON - 8),
                        245_760_000,
                        0,
                        0,
                        Map.of()));
    }

    @Test
    void snowflakeAsksTheDatabaseForNoSegmentAndRaisesNothing() {
        start();

        assertThat(drawFor(HOUR, SECOND)).noneMatch(DecodedId::fromSegment);
        assertThat(store.requests(Queue.LANE)).isZero();
        assertThat(events.codes()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"-1001, CLOCK_ROLLBACK", "-3600000, CLOCK_DISTRUSTED", "3600000, CLOCK_DISTRUSTED"})
    void segmentIssuesFromTheLaneAfterALargeRollbackOrOnADistrustedClock(long step, Cause cause) {
        start();
        stepWall(step);

        DecodedId id = next();

        assertThat(id.fromSegment()).isTrue();
        assertMode(Mode.SEGMENT, cause);
        assertThat(ids.status().idsBuffered()).isEqualTo(131_071 - id.sequence());
    }

    @Test
    void coastingFollowsReferenceTimeUpToTheReserveAndThenOnlyCountsOn() {
        start();
        long reserveFrom = row(worker()).untilMillis() - HORIZON / 10;
        store.link = Link.DOWN;
        stepWall(-HOUR);

        pass(5 * MINUTE);
        assertThat(errorOf(next())).isZero();
        assertMode(Mode.COASTING, Cause.CLOCK_DISTRUSTED);

        pass(30 * MINUTE);
        DecodedId first = next();
        pass(MINUTE);
        assertThat(timeOf(first)).isEqualTo(reserveFrom);
        assertThat(next()).isEqualTo(new DecodedId(first.time(), worker(), first.sequence() + 1, false));
    }

    @Test
    void segmentsOnlyTakesNoLeaseAndKeepsTrueTime() {
        start(builder -> builder.segmentsOnly(true));

        assertThat(drawFor(MINUTE, 100)).allMatch(DecodedId::fromSegment);
        assertMode(Mode.SEGMENT, Cause.SEGMENTS_ONLY);
        assertThat(ids.status().worker()).isEmpty();
        assertThat(ids.status().reserveLeft()).isZero();
        assertThat(events.codes()).isEmpty();
        ids.close();
        assertThat(store.<List<WorkerRow>>directly(tables -> tables.workers("default")))
                .isEmpty();
    }

    @Test
    void theModeThatAGeneratorStartsInIsNoSwitch() {
        ids = builder().segmentsOnly(true).build();

        assertThat(next().fromSegment()).isTrue();
        assertThat(events.codes()).isEmpty();
        assertThat(ids.status().switches()).isEmpty();
    }

    @Test
    void eachSwitchIsReportedOnceAndCountedByItsCause() {
        start();
        stepWall(-3 * SECOND);

        drawFor(5 * SECOND, 10);

        assertThat(events.codes())
                .containsExactlyInAnyOrder(
                        CLOCK_ROLLBACK, CLOCK_SKEW, MODE_CHANGED, MODE_CHANGED, CLOCK_RECOVERED, MODE_CHANGED);
        assertThat(events.messages(MODE_CHANGED))
                .map(message -> message.replaceAll(".* from |,.*", ""))
                .containsExactly("SNOWFLAKE to COASTING", "COASTING to SEGMENT", "SEGMENT to SNOWFLAKE");
        assertThat(ids.status().switches()).isEqualTo(Map.of(Cause.CLOCK_ROLLBACK, 2L, Cause.NONE, 1L));
    }

    @Test
    void aGeneratorWithNoCallersStillNoticesAFault() {
        start();
        stepWall(-HOUR);

        pass(SECOND);

        assertThat(events.alarms()).containsExactly(CLOCK_ROLLBACK, CLOCK_DISTRUSTED);
        assertThat(store.grants).hasSize(1);
    }

    @Test
    void statusUsesNoIdAndNeverWaits() {
        DecodedId first = start();
        store.link = Link.SILENT;

        assertThat(timeTakenBy(ids::status)).isZero();
        assertThat(next().sequence()).isEqualTo(first.sequence() + 1);
        stepWall(HOUR);
        assertThat(timeTakenBy(ids::status)).isZero();
    }

    @Test
    void statusShowsAFaultAtOnceButRaisesNothingAndSendsNothing() {
        start();
        int renewals = store.requests(Queue.LEASE);
        stepWall(-HOUR);

        assertMode(Mode.COASTING, Cause.CLOCK_DISTRUSTED);

        assertThat(ids.status().switches()).isEmpty();
        assertThat(events.codes()).isEmpty();
        assertThat(store.requests(Queue.LEASE)).isEqualTo(renewals);
        assertThat(store.requests(Queue.LANE)).isZero();
        stepWall(HOUR);
        assertMode(Mode.SNOWFLAKE, Cause.NONE);
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void aClosedGeneratorSaysThatItCannotIssue(boolean segmentsOnly) {
        start(builder -> builder.segmentsOnly(segmentsOnly));

        ids.close();

        assertThat(ids.status())
                .extracting(HybridStatus::cause, HybridStatus::canIssue, HybridStatus::canIssueSoon)
                .containsExactly(Cause.CLOSED, false, false);
    }

    @Test
    void aProcessBetweenTwoSegmentsCanIssueSoonUntilARequestFails() {
        start(builder -> builder.segmentsOnly(true));
        store.delayMillis = 100;
        store.link = Link.LOSING_REPLIES;
        next(ids.status().idsBuffered());

        assertThat(ids.status().canIssue()).isFalse();
        assertThat(ids.status().canIssueSoon()).isTrue();
        pass(100);
        assertThat(ids.status().canIssueSoon()).isFalse();
    }
}
