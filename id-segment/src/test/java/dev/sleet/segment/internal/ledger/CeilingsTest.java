package dev.sleet.segment.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.internal.Region;
import dev.sleet.segment.internal.grant.KeyRequest;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.template.NumberForm;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CeilingsTest {
    private static final long MINUTE = 60_000;
    private static final long NOW = 1_800_000_000_000L;

    private final Ceilings rules = new Ceilings(1_000_000, Long.MAX_VALUE - 1, null, MINUTE);
    private final CeilingRow first = rules.first("order", 1, 0, NOW);

    @Test
    void aFirstCeilingIsSafeAtOnce() {
        assertThat(rules.safeValue(first, NOW)).isEqualTo(1_000_001);
    }

    @Test
    void anOrdinaryGrantWritesNothing() {
        assertThat(rules.afterGrant(first, 1, 1_001, NOW + MINUTE)).isEqualTo(first);
    }

    @Test
    void aRaisedCeilingIsTenTimesRecentUseAndSafeOnlyOnceItHasAged() {
        CeilingRow raised = rules.afterGrant(first, 1, 600_001, NOW);

        assertThat(raised.bound().ceiling()).isEqualTo(6_600_001);
        assertThat(rules.safeValue(raised, NOW + MINUTE - 1)).isEqualTo(1_000_001);
        assertThat(rules.safeValue(raised, NOW + MINUTE)).isEqualTo(6_600_001);
        assertThat(raised.uncoveredUntilMillis()).isZero();
    }

    @Test
    void passingTheSafeValueUncoversTheKeyUntilTheNewCeilingHasAged() {
        assertThat(rules.afterGrant(first, 1, 1_000_002, NOW).uncoveredUntilMillis())
                .isEqualTo(NOW + MINUTE);
    }

    @Test
    void useIsForgottenAfterTwoWindows() {
        CeilingRow rolled = rules.afterGrant(first, 40_001, 40_002, NOW + 20 * MINUTE);

        assertThat(Ceilings.recentUse(rolled, 40_001, NOW + 30 * MINUTE)).isEqualTo(20_000);
        assertThat(Ceilings.recentUse(rolled, 40_001, NOW + 40 * MINUTE)).isZero();
    }

    @Test
    void aJumpIsOneHeadroomAndOneMoreForEachMaxLostTimeUpToTen() {
        assertThat(rules.jumpTarget(first, 1, 0)).isEqualTo(1_000_001);
        assertThat(rules.jumpTarget(first, 1, MINUTE / 4)).isEqualTo(1_250_001);
        assertThat(rules.jumpTarget(first, 1, 60 * MINUTE)).isEqualTo(10_000_001);
    }

    @Test
    void aJumpAddsTenTimesTheRecordedUseOverTheLostTime() {
        assertThat(rules.jumpTarget(first, 20_001, 60 * MINUTE)).isEqualTo(20_001 + 10_000_000 + 10 * 3 * 20_000);
    }

    @Test
    void aJumpDoesNotCountAsUse() {
        CeilingRow jumped = rules.afterJump(first, 500, 1_000_001, 1, NOW);

        assertThat(Ceilings.recentUse(jumped, 1_000_101, NOW)).isEqualTo(599);
    }

    @ParameterizedTest
    @CsvSource({
        "GROWS, true, 100001, 550000",
        "FIXED, true, 100001, 550000",
        "GROWS, false, 100001, 190000",
        "GROWS, true, 1000001, 2000001",
        "NONE, false, 100001, 1100001"
    })
    void aJumpLeavesRoomInANumbersWidth(KeyRequest.Width width, boolean isDated, long counter, long expected) {
        KeyRequest.Series series = new KeyRequest.Series(
                1_000_000, width, isDated ? 0 : KeyRequest.Series.UNDATED, new NumberForm("{n}", "Z", ""));
        Ceilings number = new Ceilings(100_000, Long.MAX_VALUE - 1, series, MINUTE);

        assertThat(number.jumpTarget(number.first("order#", counter, 0, NOW), counter, 60 * MINUTE))
                .isEqualTo(expected);
    }

    @Test
    void aJumpTakesATenthOfWhatIsLeftEvenIfTheCeilingIsOlderThanTheMaximum() {
        assertThat(new Ceilings(1_000_000, 999_999, null, MINUTE).jumpTarget(first, 9, 60 * MINUTE))
                .isEqualTo(100_008);
    }

    @Test
    void theHeadroomIsATenthOfWhatIsLeftEvenIfTheMaximumCameLater() {
        Ceilings bounded = new Ceilings(1_000_000, 999_999, null, MINUTE);

        assertThat(bounded.first("order", 9, 0, NOW).bound().ceiling()).isEqualTo(100_008);
        assertThat(bounded.afterGrant(first, 1, 9, NOW).bound())
                .isEqualTo(new CeilingRow.Bound(100_008, 99_999, NOW, 100_008));
    }

    @Test
    void theLeastHeadroomIsAHundredMinimumSteps() {
        assertThat(Ceilings.leastHeadroom(1_000, Region.WHOLE)).isEqualTo(1_000_000);
        assertThat(Ceilings.leastHeadroom(50_000, new Region(1, 2))).isEqualTo(10_000_000);
    }

    @Test
    void nothingOverflowsNearTheLargestValue() {
        CeilingRow high = rules.first("order", Long.MAX_VALUE - 5, 0, NOW);

        assertThat(rules.jumpTarget(high, Long.MAX_VALUE - 5, Long.MAX_VALUE)).isEqualTo(Long.MAX_VALUE - 4);
    }
}
