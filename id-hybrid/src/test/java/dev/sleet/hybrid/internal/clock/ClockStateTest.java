package dev.sleet.hybrid.internal.clock;

import static dev.sleet.core.internal.Timeline.NANOS_PER_MILLI;
import static dev.sleet.hybrid.Cause.CLOCK_DISTRUSTED;
import static dev.sleet.hybrid.Cause.CLOCK_ROLLBACK;
import static dev.sleet.hybrid.internal.clock.ClockState.Verdict.FAR_AHEAD;
import static dev.sleet.hybrid.internal.clock.ClockState.Verdict.FAR_BEHIND;
import static dev.sleet.hybrid.internal.clock.ClockState.Verdict.GOOD;
import static dev.sleet.hybrid.internal.clock.ClockState.Verdict.ROLLED_BACK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.hybrid.Cause;
import dev.sleet.hybrid.internal.clock.ClockState.Doubted;
import dev.sleet.hybrid.internal.clock.ClockState.Faulty;
import dev.sleet.hybrid.internal.clock.ClockState.Recovering;
import dev.sleet.hybrid.internal.clock.ClockState.Sound;
import dev.sleet.hybrid.internal.clock.ClockState.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each transition by itself. Every state began at 0, and the last ID from before any fault has the time 50,000. */
class ClockStateTest {
    private static final long LAST_ID = 50_000;
    private static final Sound SOUND = new Sound(0, nanos(2_000));

    private long wallMillis = LAST_ID + 1;
    private long lastIdMillis = LAST_ID;
    private boolean databaseAnswered;
    private boolean holdsOff = true;

    @Test
    void aSoundClockFailsAtOnceUnlessItLeaptForward() {
        assertThat(next(SOUND, GOOD, 0)).isSameAs(SOUND);
        assertThat(next(SOUND, ROLLED_BACK, 60_000)).isEqualTo(new Faulty(CLOCK_ROLLBACK, LAST_ID, 0));
        assertThat(next(SOUND, FAR_BEHIND, 60_000)).isEqualTo(new Faulty(CLOCK_DISTRUSTED, LAST_ID, 0));
        assertThat(next(SOUND, FAR_AHEAD, 7)).isEqualTo(new Doubted(SOUND, nanos(7)));
    }

    @Test
    void aFaultWithinAMinuteIsARelapseAndGetsTheHoldOff() {
        assertThat(next(SOUND, ROLLED_BACK, 59_999)).isEqualTo(new Faulty(CLOCK_ROLLBACK, LAST_ID, nanos(2_000)));
    }

    @Test
    void aDoubtEndsWhenTheClocksAgreeTheDatabaseDisagreesOrTimeIsUp() {
        Doubted doubted = new Doubted(SOUND, 0);

        assertThat(next(doubted, GOOD, 1)).isSameAs(SOUND);
        assertThat(next(doubted, FAR_AHEAD, 499)).isSameAs(doubted);
        assertThat(next(doubted, FAR_AHEAD, 500).cause()).isEqualTo(CLOCK_DISTRUSTED);
        databaseAnswered = true;
        assertThat(next(doubted, FAR_AHEAD, 1).cause()).isEqualTo(CLOCK_DISTRUSTED);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "past the last ID from before,     GOOD,        50001, 50000, true,  CLOCK_ROLLBACK",
        "level with it,                    GOOD,        50000, 50000, false, CLOCK_ROLLBACK",
        "past it but below the highest,    ROLLED_BACK, 50001, 50000, true,  CLOCK_ROLLBACK",
        "a whole skew below the newest ID, GOOD,        50001, 60001, true,  CLOCK_ROLLBACK",
        "further below it,                 GOOD,        50001, 60002, false, CLOCK_ROLLBACK",
        "past it but not trusted,          FAR_AHEAD,   90000, 50000, false, CLOCK_DISTRUSTED"
    })
    void aFaultyClockRecoversOnceItIsTrustedAndHasCaughtUp(
            String situation, Verdict verdict, long wall, long newestId, boolean recovers, Cause cause) {
        wallMillis = wall;
        lastIdMillis = newestId;

        ClockState next = next(new Faulty(CLOCK_ROLLBACK, LAST_ID, 0), verdict, 0);

        assertThat(next).as(situation).isInstanceOf(recovers ? Recovering.class : Faulty.class);
        assertThat(next.cause()).isEqualTo(cause);
    }

    @ParameterizedTest
    @CsvSource({"0, 1000", "1000, 2000", "16000, 30000", "30000, 30000"})
    void eachRecoveryDoublesTheNextHoldOffUpToThirtySeconds(long holdOff, long nextHoldOff) {
        assertThat(next(recovering(holdOff), GOOD, holdOff)).isEqualTo(new Sound(nanos(holdOff), nanos(nextHoldOff)));
    }

    @Test
    void aHoldOffIsWaitedOutOnlyByTheFallbackPolicyAndEndsAtAnotherFault() {
        Recovering recovering = recovering(1_000);

        assertThat(next(recovering, GOOD, 999)).isSameAs(recovering);
        assertThat(next(recovering, FAR_BEHIND, 999)).isSameAs(recovering.fault());
        holdsOff = false;
        assertThat(next(recovering, GOOD, 0)).isInstanceOf(Sound.class);
    }

    private static Recovering recovering(long holdOffMillis) {
        return new Recovering(new Faulty(CLOCK_ROLLBACK, LAST_ID, nanos(holdOffMillis)), 0);
    }

    private ClockState next(ClockState from, Verdict verdict, long afterMillis) {
        Moment now = new Moment();
        now.setLastId(1, lastIdMillis);
        now.setWall(nanos(afterMillis), wallMillis, nanos(afterMillis));
        TimeRequests database = new TimeRequests() {
            @Override
            public void askNow() {
                throw new AssertionError("A transition has no side effect");
            }

            @Override
            public boolean hasAskedSince(long nanos) {
                return databaseAnswered;
            }
        };
        return from.next(verdict, now, new ClockState.Context(10_000, nanos(500), holdsOff, database));
    }

    private static long nanos(long millis) {
        return millis * NANOS_PER_MILLI;
    }
}
