package dev.sleet.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.internal.cursor.Cursor;
import dev.sleet.core.internal.cursor.CursorCalls;
import dev.sleet.core.internal.cursor.CursorSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PacingTest {
    /** Four IDs a millisecond. */
    private static final IdLayout TINY = new IdLayout(IdLayout.DEFAULT.epoch(), 41, 4, 2, 0);

    private final TestTime time = new TestTime();

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 250})
    void idTimeLeadsTheClockByMaxLeadAtMostAndUsesEveryId(long maxLead) {
        IdGenerator ids = tiny().maxLead(Duration.ofMillis(maxLead)).build();

        long[] leads = LongStream.range(0, 3_999)
                .map(i -> millisOf(ids.nextId()) - time.wallClock().millis())
                .toArray();

        assertThat(LongStream.of(leads).max()).hasValue(maxLead);
        assertThat(time.slept()).isEqualTo(Duration.ofMillis(999 - maxLead));
    }

    @Test
    void aBurstWithinMaxLeadNeverWaitsAndIsNoRollback() {
        IdGenerator ids = tiny().maxLead(Duration.ofSeconds(5)).build();

        for (int burst = 0; burst < 2; burst++) {
            long last = ids.nextIds(20_000)[19_999];
            assertThat(millisOf(last) - time.wallClock().millis()).isEqualTo(5_000);
            time.pass(6_000);
        }

        assertThat(time.slept()).isZero();
        assertThat(time.events).isEmpty();
    }

    @Test
    void whileTheClockIsBehindIdTimeCountsOnNoFasterThanRealTime() {
        IdGenerator ids = tiny().rollbackPolicy(RollbackPolicy.carry()).build();
        long first = ids.nextId();

        time.stepWallClock(-3_600_000);
        long[] batch = ids.nextIds(2_000);

        assertThat(batch).isSorted().doesNotHaveDuplicates();
        assertThat(millisOf(batch[1_999]) - millisOf(first)).isEqualTo(500);
        assertThat(time.slept()).isEqualTo(Duration.ofMillis(500));
    }

    @Test
    void aMillisecondStartsAtZeroOnlyAfterAFullOne() {
        IdGenerator ids = time.builder().build();
        int first = IdLayout.DEFAULT.decode(ids.nextId()).sequence();
        ids.nextIds(4_095 - first);

        assertThat(first).isBetween(1_024, 2_047);
        assertThat(IdLayout.DEFAULT.decode(ids.nextId()))
                .isEqualTo(new DecodedId(TestTime.START.plusMillis(1), 7, 0, false));
        time.pass(1);
        assertThat(IdLayout.DEFAULT.decode(ids.nextId()).sequence()).isBetween(1_024, 2_047);
    }

    /** The rival runs whenever the caller sleeps, and takes every ID that it can have without waiting itself. */
    @Test
    void aFasterRivalCannotStarveAWaitingCaller() {
        IdGenerator ids = tiny().build();
        ids.nextIds(3);
        List<Long> rivals = new ArrayList<>();
        time.afterEachSleep(() -> time.repeatUntilItWaits(() -> rivals.add(ids.nextId())));

        long id = ids.nextId();

        assertThat(rivals).hasSizeGreaterThan(100).doesNotContain(id);
        assertThat(time.slept()).isLessThan(Duration.ofMillis(500));
    }

    @Test
    void aCallThatNeverGetsItsTurnFailsRetryablyAtItsTimeout() {
        CursorSettings settings =
                new CursorSettings(TINY, time.wallClock(), time, Duration.ZERO, Duration.ofMillis(40));
        long startMillis = TestTime.START.toEpochMilli();
        Cursor cursor = new Cursor(settings).startAt(startMillis);
        CursorCalls calls = new CursorCalls(settings, cursor, (waitedNanos, waiter) -> Cursor.TOO_FAST, time::runAfter);

        assertThatThrownBy(calls::nextId)
                .isInstanceOfSatisfying(
                        UnavailableException.class,
                        e -> assertThat(e.isRetryable()).isTrue())
                .hasMessageContainingAll("callTimeout=PT0.04S", "4 IDs a millisecond");
        assertThat(time.slept()).isBetween(Duration.ofMillis(40), Duration.ofMillis(41));
        assertThat(calls.failedCalls()).isEqualTo(1);
    }

    private SnowflakeIdGenerator.Builder tiny() {
        return time.builder().layout(TINY);
    }

    private static long millisOf(long id) {
        return TINY.decode(id).time().toEpochMilli();
    }
}
