package dev.sleet.hybrid.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code -Dsleet.seeds=N} runs more seeds, and {@code -Dsleet.seed=N} replays one and prints its history. */
class SimulationTest {
    private static final int QUICK_SEEDS = 500;

    @Test
    void keepsEveryPromiseUnderEverySeed() {
        Long only = Long.getLong("sleet.seed");
        Tally tally = new Tally();
        if (only != null) {
            run(only, tally, true);
            return;
        }
        int seeds = Integer.getInteger("sleet.seeds", QUICK_SEEDS);
        for (long seed = 1; seed <= seeds; seed++) {
            run(seed, tally, false);
        }
        System.out.println("Simulated " + seeds + " seeds: " + tally.totals());
        assertThat(tally.totals())
                .allSatisfy((kind, count) -> assertThat(count).as("%s", kind).isPositive());
    }

    /** A fence placed by a clock that is a year behind; a late claim before a renewal; a fence after a suspend. */
    @ParameterizedTest
    @ValueSource(longs = {9_593, 42_953, 66_909})
    void keepsEveryPromiseUnderSeedsThatReachRareCases(long seed) {
        assertThat(run(seed, new Tally(), false)).anyMatch(line -> line.endsWith("all faults end"));
    }

    @Test
    void replaysASeedExactly() {
        Tally first = new Tally();
        Tally second = new Tally();

        assertThat(run(7, first, false)).isEqualTo(run(7, second, false)).isNotEqualTo(run(8, new Tally(), false));
        assertThat(first.totals()).isEqualTo(second.totals());
    }

    private static List<String> run(long seed, Tally tally, boolean print) {
        Simulation simulation = new Simulation(seed, tally);
        try {
            simulation.run();
            return simulation.trace();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("Replay with -Dsleet.seed=" + seed + ". " + e.getMessage(), e);
        } finally {
            if (print) {
                simulation.trace().forEach(System.out::println);
            }
        }
    }
}
