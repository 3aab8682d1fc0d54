package dev.sleet.hybrid.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RehearsalTest {
    @Test
    void eachOfItsThreeFaultsLeadsToCoastingToSegmentsAndBack() {
        assertThat(Rehearsal.run()).isGreaterThanOrEqualTo(9);
    }
}
