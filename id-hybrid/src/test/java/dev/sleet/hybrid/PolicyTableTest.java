package dev.sleet.hybrid;

import static dev.sleet.core.IdEvent.Code.CLOCK_DISTRUSTED;
import static dev.sleet.core.IdEvent.Code.CLOCK_ROLLBACK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.ClockException;
import dev.sleet.core.DecodedId;
import dev.sleet.core.IdEvent;
import dev.sleet.core.RollbackPolicy;
import dev.sleet.segment.internal.store.Store.Queue;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyTableTest extends Rig {

    @Test
    void fallbackCarriesUpToFiveMilliseconds() {
        assertCarries(RollbackPolicy.fallback(), 5);
    }

    @Test
    void fallbackCarriesUpToASecond() {
        assertCarries(RollbackPolicy.fallback(), SECOND);
    }

    @ParameterizedTest
    @CsvSource({"-1001, CLOCK_ROLLBACK", "3600000, CLOCK_DISTRUSTED"})
    void fallbackAlarmsAndUsesSegmentsBeyondASecondOrWhenDistrusted(long step, IdEvent.Code alarm) {
        startAndStep(RollbackPolicy.fallback(), step);

        assertThat(next().fromSegment()).isTrue();
        assertThat(drawFor(SECOND, 1)).allMatch(DecodedId::fromSegment);
        assertThat(events.alarms()).containsExactly(alarm);
    }

    @Test
    void strictWaitsUpToFiveMilliseconds() {
        DecodedId before = startAndStep(RollbackPolicy.strict(), -5);

        assertThat(timeTakenBy(() -> assertThat(next().time()).isEqualTo(before.time())))
                .isEqualTo(5);
        assertThat(events.codes()).isEmpty();
    }

    @Test
    void strictWaitsFiveMillisecondsAtMostForAClockThatStaysBehind() {
        AtomicLong wall = new AtomicLong(now());
        start(builder -> builder.rollbackPolicy(RollbackPolicy.strict()).clock(() -> Instant.ofEpochMilli(wall.get())));
        wall.addAndGet(-2);

        assertThat(timeTakenBy(this::assertRefuses)).isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(longs = {6, SECOND})
    void strictFailsFastAndRetryablyUpToASecond(long rollback) {
        startAndStep(RollbackPolicy.strict(), -rollback);

        assertThat(timeTakenBy(this::assertRefuses)).isZero();
        pass(rollback);
        assertThat(next().worker()).isEqualTo(worker());
        assertThat(events.alarms()).isEmpty();
    }

    @Test
    void strictAlarmsAndRefusesBeyondASecondUntilCaughtUp() {
        startAndStep(RollbackPolicy.strict(), -3 * SECOND);

        assertRefuses();
        pass(3 * SECOND);
        assertRefuses();
        pass(1);

        assertThat(next().worker()).isEqualTo(worker());
        assertThat(events.alarms()).containsExactly(CLOCK_ROLLBACK);
        assertThat(ids.status().failedCalls()).isEqualTo(2);
    }

    @Test
    void strictAlarmsAndRefusesWhileDistrusted() {
        startAndStep(RollbackPolicy.strict(), HOUR);

        assertRefuses();
        pass(MINUTE);
        assertRefuses();
        stepWall(-HOUR);

        assertThat(errorOf(next())).isZero();
        assertThat(events.alarms()).containsExactly(CLOCK_DISTRUSTED);
    }

    @Test
    void carryCarriesUpToFiveMilliseconds() {
        assertCarries(RollbackPolicy.carry(), 5);
    }

    @Test
    void carryCarriesUpToASecond() {
        assertCarries(RollbackPolicy.carry(), SECOND);
    }

    @ParameterizedTest
    @CsvSource({"-5000, CLOCK_ROLLBACK", "3600000, CLOCK_DISTRUSTED"})
    void carryAlarmsAndCountsOnUnderTheSameWorkerBeyondASecondOrWhenDistrusted(long step, IdEvent.Code alarm) {
        DecodedId before = startAndStep(RollbackPolicy.carry(), step);

        assertThat(drawFor(MINUTE, 10)).extracting(DecodedId::worker).containsOnly(before.worker());
        assertThat(events.alarms()).containsExactly(alarm);
        assertThat(store.requests(Queue.LANE)).isZero();
    }

    @Test
    void theSmallThresholdCanBeSet() {
        startAndStep(RollbackPolicy.strict().withThresholds(Duration.ofMillis(50), Duration.ofSeconds(1)), -50);

        assertThat(timeTakenBy(this::next)).isEqualTo(50);
    }

    @Test
    void theLargeThresholdCanBeSet() {
        startAndStep(RollbackPolicy.fallback().withThresholds(Duration.ZERO, Duration.ofMillis(100)), -101);

        assertThat(next().fromSegment()).isTrue();
    }

    private DecodedId startAndStep(RollbackPolicy policy, long step) {
        DecodedId first = start(builder -> builder.rollbackPolicy(policy));
        stepWall(step);
        return first;
    }

    private void assertCarries(RollbackPolicy policy, long rollback) {
        DecodedId before = startAndStep(policy, -rollback);

        assertThat(next()).isEqualTo(new DecodedId(before.time(), before.worker(), before.sequence() + 1, false));
        assertThat(now()).isEqualTo(timeOf(before));
        assertThat(events.codes()).isEmpty();
    }

    private void assertRefuses() {
        assertThatThrownBy(ids::nextId)
                .isInstanceOfSatisfying(
                        ClockException.class, e -> assertThat(e.isRetryable()).isTrue())
                .hasMessageContaining("rollbackPolicy=strict");
        assertThat(ids.status().canIssue()).isFalse();
    }
}
