package dev.sleet.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RollbackPolicyTest {
    private final TestTime time = new TestTime();

    @ParameterizedTest
    @ValueSource(longs = {1, 5})
    void strictWaitsOutARollbackOfUpToFiveMilliseconds(long back) {
        IdGenerator ids = time.builder().build();
        long before = ids.nextId();

        time.stepWallClock(-back);

        assertThat(ids.nextId()).isGreaterThan(before);
        assertThat(time.slept()).isEqualTo(Duration.ofMillis(back));
        assertThat(time.events).isEmpty();
    }

    @Test
    void strictWaitsFiveMillisecondsAtMostForAClockThatKeepsSlipping() {
        IdGenerator ids = time.builder().build();
        ids.nextId();

        time.stepWallClock(-2);
        time.afterEachSleep(() -> time.stepWallClock(-2));

        assertThatThrownBy(ids::nextId).isInstanceOf(ClockException.class);
        assertThat(time.slept()).isEqualTo(Duration.ofMillis(5));
    }

    @ParameterizedTest
    @ValueSource(longs = {6, 1_000})
    void strictFailsFastAndRetryablyUpToASecond(long back) {
        assertStrictRefusesUntilCaughtUp(back);

        assertThat(time.events).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1001, 1 s", "3600000, 1 h"})
    void strictRaisesOneAlarmAndRefusesUntilCaughtUpBeyondASecond(long back, String words) {
        assertStrictRefusesUntilCaughtUp(back);

        assertThat(time.codes()).containsExactly(IdEvent.Code.CLOCK_ROLLBACK, IdEvent.Code.CLOCK_RECOVERED);
        assertThat(time.events.get(0).message()).contains("back by " + words);
        assertThat(time.events).extracting(IdEvent::subject).containsOnly("worker=7");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 5, 6, 1_000})
    void carryCountsOnQuietlyUpToASecond(long back) {
        assertCarryCountsOn(back);

        assertThat(time.events).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(longs = {1_001, 3_600_000})
    void carryRaisesOneAlarmAndCountsOnUnderTheSameWorkerBeyondASecond(long back) {
        assertCarryCountsOn(back);

        assertThat(time.codes()).containsExactly(IdEvent.Code.CLOCK_ROLLBACK, IdEvent.Code.CLOCK_RECOVERED);
    }

    @Test
    void aRollbackBeforeTheFirstIdCountsToo() {
        IdGenerator strict = time.builder().build();
        IdGenerator carry =
                time.builder().rollbackPolicy(RollbackPolicy.carry()).build();

        time.stepWallClock(-500);

        assertThatThrownBy(strict::nextId).isInstanceOf(ClockException.class);
        assertThat(IdLayout.DEFAULT.decode(carry.nextId()).time()).isEqualTo(TestTime.START);
    }

    @Test
    void thresholdsCanBeSet() {
        IdGenerator ids = time.builder()
                .rollbackPolicy(RollbackPolicy.strict().withThresholds(Duration.ofMillis(50), Duration.ofMillis(60)))
                .build();

        time.stepWallClock(-50);
        assertThat(ids.nextId()).isPositive();
        time.stepWallClock(-61);

        assertThatThrownBy(ids::nextId).isInstanceOf(ClockException.class);
        assertThat(time.codes()).containsExactly(IdEvent.Code.CLOCK_ROLLBACK);
    }

    @ParameterizedTest
    @CsvSource({
        "PT-0.001S, PT1S, smallRollback",
        "PT2S, PT3S, smallRollback",
        "PT0.5S, PT0.1S, largeRollback",
        "PT0S, PT25H, largeRollback"
    })
    void aThresholdOutOfRangeIsNamed(Duration small, Duration large, String name) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RollbackPolicy.carry().withThresholds(small, large))
                .withMessageStartingWith(name + "=");
    }

    @Test
    void eachRollbackIsLoggedAndAFailingListenerFailsNoCall() {
        List<Level> logged = new ArrayList<>();
        IdGenerator ids = time.builder()
                .rollbackPolicy(RollbackPolicy.carry())
                .listener(event -> {
                    throw new IllegalStateException("broken");
                })
                .build();
        TestTime.LOG.setFilter(line -> logged.add(line.getLevel()));
        try {
            for (long step : new long[] {-2_000, 2_000, -2_000}) {
                time.stepWallClock(step);
                assertThat(ids.nextIds(3)).isSorted();
            }
        } finally {
            TestTime.LOG.setFilter(null);
        }

        assertThat(logged)
                .containsExactly(Level.SEVERE, Level.WARNING, Level.INFO, Level.WARNING, Level.SEVERE, Level.WARNING);
    }

    private void assertStrictRefusesUntilCaughtUp(long back) {
        IdGenerator ids = time.builder().build();
        long before = ids.nextId();

        time.stepWallClock(-back);
        for (int i = 0; i < 3; i++) {
            assertThatThrownBy(ids::nextId)
                    .isInstanceOfSatisfying(
                            ClockException.class,
                            e -> assertThat(e.isRetryable()).isTrue())
                    .hasMessageContaining(back + " ms");
        }
        time.pass(back - 6);
        assertThatThrownBy(ids::nextId).isInstanceOf(ClockException.class);
        time.pass(6);

        assertThat(ids.nextId()).isEqualTo(before + 1);
        time.pass(1);
        assertThat(IdLayout.DEFAULT.decode(ids.nextId()).time()).isEqualTo(TestTime.START.plusMillis(1));
        assertThat(time.slept()).isZero();
    }

    private void assertCarryCountsOn(long back) {
        IdGenerator ids = time.builder().rollbackPolicy(RollbackPolicy.carry()).build();
        long before = ids.nextId();

        time.stepWallClock(-back);
        assertThat(ids.nextIds(3)).containsExactly(before + 1, before + 2, before + 3);
        time.pass(back + 10);

        assertThat(IdLayout.DEFAULT.decode(ids.nextId()).time()).isEqualTo(TestTime.START.plusMillis(10));
        assertThat(time.slept()).isZero();
    }
}
