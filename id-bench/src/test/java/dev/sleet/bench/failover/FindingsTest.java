package dev.sleet.bench.failover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.bench.failover.Findings.Range;
import org.junit.jupiter.api.Test;

class FindingsTest {
    private final Findings findings = new Findings();

    @Test
    void theSameValueOfTwoKeysIsNoRepeat() {
        findings.issued(new Range("a", Source.BUSY, 1, 100));
        findings.issued(new Range("b", Source.BUSY, 101, 200));
        findings.issued(new Range("b", Source.QUIET, 1, 5));

        assertThat(findings.judge().ids()).isEqualTo(205);
        assertThat(findings.judge().passes(true)).isTrue();
        assertThat(findings.judge().passes(false)).as("a control run").isFalse();
    }

    @Test
    void aRepeatBetweenTheGeneratorAndTheLaneIsCountedAndTraced() {
        findings.issued(new Range("first", Source.GENERATOR, 1, 100));
        findings.issued(new Range("second", Source.LANE, 98, 200));

        Verdict verdict = findings.judge();

        assertThat(verdict.repeatCount()).isEqualTo(3);
        assertThat(verdict.examples()).singleElement().asString().contains("98", "first", "second");
        assertThat(verdict.passes(true)).isFalse();
        assertThat(verdict.passes(false)).as("a control run").isTrue();
    }

    @Test
    void idsThatFallFailTheRun() {
        findings.issued(new Range("a", Source.BUSY, 101, 200));
        findings.issued(new Range("a", Source.BUSY, 1, 100));

        assertThat(findings.judge().passes(true)).isFalse();
    }

    @Test
    void onlyALeaseHoldersFailedCallFailsTheRun() {
        findings.issued(new Range("a", Source.BUSY, 1, 100));

        findings.failed("a", false, "UnavailableException");
        assertThat(findings.judge().passes(true)).isTrue();

        findings.failed("a", true, "UnavailableException");
        assertThat(findings.judge().passes(true)).isFalse();
    }

    @Test
    void aRunThatDrewNothingFails() {
        assertThat(findings.judge().passes(true)).isFalse();
    }
}
