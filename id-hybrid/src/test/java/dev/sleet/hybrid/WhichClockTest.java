package dev.sleet.hybrid;

import static dev.sleet.core.IdEvent.Code.CLOCKS_DISAGREE;
import static dev.sleet.core.IdEvent.Code.CLOCK_DISTRUSTED;
import static dev.sleet.core.IdEvent.Code.CLOCK_LEAPT;
import static dev.sleet.core.IdEvent.Code.CLOCK_ROLLBACK;
import static dev.sleet.core.IdEvent.Code.DATABASE_CLOCK_JUMPED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.DecodedId;
import dev.sleet.core.IdLayout;
import dev.sleet.core.UnavailableException;
import dev.sleet.hybrid.FaultyStore.Link;
import dev.sleet.segment.internal.store.Store.Queue;
import dev.sleet.segment.internal.store.WorkerRow;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WhichClockTest extends Rig {

    @ParameterizedTest
    @CsvSource({"10000, NONE", "10001, CLOCK_DISTRUSTED", "-10000, CLOCK_ROLLBACK", "-10001, CLOCK_DISTRUSTED"})
    void toAgreeIsToBeWithinMaxClockSkew(long step, Cause cause) {
        start();
        stepWall(step);

        next();

        assertThat(ids.status().cause()).isEqualTo(cause);
    }

    @Test
    void theWallClockIsBelievedWhileItAgreesWithCarriedTimeAlone() {
        start();
        store.clockOffsetMillis = HOUR;
        pass(MINUTE);

        stepWall(3 * SECOND);

        assertThat(errorOf(next())).isEqualTo(3 * SECOND);
    }

    @Test
    void aDistrustedWallClockIsBelievedOnceTheDatabaseAgreesWithIt() {
        start();
        stepWall(HOUR);
        drawFor(MINUTE, SECOND);

        store.clockOffsetMillis = HOUR;
        pass(11 * SECOND);

        assertThat(errorOf(next())).isEqualTo(HOUR);
        assertMode(Mode.SNOWFLAKE, Cause.NONE);
    }

    @Test
    void carriedTimeIsTheDatabasesClockAtTheLastAgreementMovedOnByNanoTime() {
        start();
        store.clockOffsetMillis = 700;
        pass(MINUTE);
        store.link = Link.DOWN;
        stepWall(YEAR);

        pass(5 * MINUTE);

        assertThat(errorOf(next())).isEqualTo(700);
    }

    @Test
    void whenAllThreeDisagreeCarriedTimeIsBelieved() {
        start();
        stepWall(YEAR);
        store.clockOffsetMillis = -HOUR;

        drawFor(MINUTE, 100);

        assertThat(events.alarms()).containsExactlyInAnyOrder(CLOCK_DISTRUSTED, DATABASE_CLOCK_JUMPED);
    }

    @Test
    void aPauseJustAfterTheWallClockIsReadCannotMakeAWrongDatabaseLookRight() {
        AtomicBoolean pauses = new AtomicBoolean();
        start(builder -> builder.clock(() -> {
            Instant reading = Instant.ofEpochMilli(now());
            if (pauses.getAndSet(false)) {
                pause(MINUTE);
            }
            return reading;
        }));
        store.clockOffsetMillis = -MINUTE;
        pass(MINUTE);

        pauses.set(true);
        next();

        assertThat(drawFor(MINUTE, SECOND)).noneMatch(DecodedId::fromSegment);
        assertThat(events.alarms()).containsExactly(DATABASE_CLOCK_JUMPED);
    }

    @Test
    void aStepBackThatHidesAPauseIsStillSeenByTheNextCall() {
        start();

        pause(MINUTE);
        stepWall(5 - MINUTE);

        assertThat(errorOf(next())).isZero();
        assertThat(events.alarms()).containsExactly(CLOCK_DISTRUSTED);
    }

    @Test
    void aRollbackIsSeenThoughNoIdWasIssuedAtTheHighestReading() {
        start();
        pass(8 * SECOND);

        stepWall(-5 * SECOND);
        next();

        assertThat(events.alarms()).containsExactly(CLOCK_ROLLBACK);
    }

    @Test
    void aLeapOfAClockThatTheDatabaseSharesRaisesAnAlarmWithNoCallers() {
        start();

        stepWall(5 * MINUTE);
        store.clockOffsetMillis = 5 * MINUTE;
        pass(4 * SECOND);

        assertThat(events.alarms()).containsExactly(CLOCK_LEAPT);
        assertThat(events.messages(CLOCK_LEAPT)).singleElement().asString().contains("5 min ahead");
    }

    @Test
    void puttingRightAClockThatWasWrongAtStartIsNoLeap() {
        stepWall(-HOUR);
        start();

        stepWall(HOUR);
        drawFor(MINUTE, SECOND);

        assertThat(events.alarms()).isEmpty();
    }

    @Test
    void aDatabaseReadingIsAgedByNanoTime() {
        store.clockTripMillis = 800;
        start();
        store.link = Link.DOWN;

        pass(MINUTE);

        assertThat(ids.status().skew()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"1000, -5000", "1002, 0"})
    void aDatabaseReadingIsDiscardedIfItsRoundTripTookOverASecond(long trip, long skew) {
        start();
        store.clockTripMillis = trip;
        store.clockOffsetMillis = 5 * SECOND;

        pass(MINUTE);

        assertThat(ids.status().skew()).hasMillis(skew);
        assertThat(ids.status().leaseLeft()).isGreaterThan(Duration.ofMillis(HORIZON - 15 * SECOND));
    }

    @Test
    void oneClockSetToNextYearBurnsNoIdSpace() {
        start();
        int worker = worker();
        stepWall(YEAR);

        drawFor(MINUTE, 100);

        assertThat(row(worker).untilMillis()).isLessThanOrEqualTo(now() + HORIZON);
        assertThat(laneTime()).isLessThanOrEqualTo(now() + 50);
        ids.close();
        assertThat(row(worker).lastSeenMillis()).isLessThanOrEqualTo(now());
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "the database is earlier,          3600000,        0,              false, 0",
        "the wall clock is earlier,        -3600000,       0,              false, -3600000",
        "the wall is before the epoch,     -1000000000000, 0,              false, 0",
        "the database is before the epoch, 0,              -1000000000000, false, 0",
        "the wall is behind last_seen,     -3600000,       0,              true,  0",
        "the database is behind last_seen, 0,              -3600000,       true,  0",
        "both are behind last_seen,        -3600000,       -7200000,       true,  -7200000"
    })
    void clocksThatDisagreeAtStartRaiseAnAlarmAndTheEarlierPossibleOneIsCarried(
            String situation, long wall, long database, boolean seenBefore, long carried) {
        if (seenBefore) {
            insertWorker(new WorkerRow(7, null, "old:1", 0, 1, now() - 1, 0));
        }
        stepWall(wall);
        store.clockOffsetMillis = database;

        ids = builder().build();

        assertThat(errorOf(next())).as(situation).isBetween(carried, carried + SECOND);
        assertThat(events.alarms())
                .containsOnlyOnce(CLOCKS_DISAGREE)
                .doesNotContain(DATABASE_CLOCK_JUMPED, CLOCK_ROLLBACK);
    }

    @Test
    void beingFarBehindTheLastIdIsNoRollback() {
        start(builder -> builder.layout(IdLayout.JS_SAFE).maxLead(Duration.ofSeconds(5)));
        next(64 * 3 * SECOND);

        pass(1);

        assertThat(errorOf(next())).isGreaterThan(2 * SECOND);
        assertThat(events.codes()).isEmpty();
    }

    @Test
    void smallStepsBackAddUpToARollbackFromTheHighestReading() {
        start();

        stepWall(-600);
        assertThat(next().fromSegment()).isFalse();
        stepWall(-600);
        assertThat(next().fromSegment()).isTrue();
    }

    @Test
    void aDistrustedReadingIsNotTheHighestSoPuttingItRightIsNoRollback() {
        start();
        stepWall(YEAR);
        drawFor(SECOND, 100);

        stepWall(-YEAR);
        drawFor(SECOND, 100);

        assertMode(Mode.SNOWFLAKE, Cause.NONE);
        assertThat(events.alarms()).containsExactly(CLOCK_DISTRUSTED);
    }

    @Test
    void timeoutsAndBackOffsRunOnNanoTime() {
        start(builder -> builder.segmentsOnly(true));
        store.link = Link.DOWN;
        next(ids.status().idsBuffered());
        time.schedule(100_000_000, () -> stepWall(-HOUR));

        assertThat(timeTakenBy(() -> assertThatThrownBy(ids::nextId).isInstanceOf(UnavailableException.class)))
                .isEqualTo(SECOND);
        assertThat(store.requests(Queue.LANE)).isBetween(3, 12);

        store.link = Link.UP;
        assertThat(timeTakenBy(this::next)).isLessThanOrEqualTo(400);
    }
}
