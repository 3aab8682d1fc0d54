package dev.sleet.segment.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code -Dsleet.losses=N} runs more losses, and {@code -Dsleet.seed=N} replays one run and prints its history. */
class LossSimulationTest {
    private static final int QUICK_LOSSES = 500;
    private static final int MOST_SEEDS_TO_CATCH_A_RULE = 100;

    @Test
    void noGrantOverlapsAnotherInsideThePromise() {
        Long only = Long.getLong("sleet.seed");
        Map<String, Long> tally = new TreeMap<>();
        long runs = Integer.getInteger("sleet.losses", QUICK_LOSSES) / LossSimulation.LOSSES;
        for (long seed = only == null ? 1 : only; seed <= (only == null ? runs : only); seed++) {
            LossSimulation simulation = new LossSimulation(seed, null, tally);
            try {
                simulation.run();
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Replay with -Dsleet.seed=" + seed + ". " + e.getMessage(), e);
            } finally {
                if (only != null) {
                    simulation.trace().forEach(System.out::println);
                }
            }
        }

        System.out.println("Simulated losses: " + tally);
        assertThat(tally.keySet())
                .as("what the runs reached")
                .contains("LOST_WRITES", "BUFFERS_DROPPED", "KEY_STARTED_HIGH", "KEY_UNCOVERED", "excused overlaps")
                .containsAll(Stream.of("keys", "lane", "leases")
                        .flatMap(kind -> Stream.of("reported", "left to the fence")
                                .map(verdict -> "lost grants of " + kind + " " + verdict))
                        .toList());
    }

    @ParameterizedTest
    @EnumSource
    void itCatchesARuleThatIsSwitchedOff(Rule rule) {
        OptionalLong caughtBy = LongStream.rangeClosed(1, MOST_SEEDS_TO_CATCH_A_RULE)
                .filter(seed -> findsOverlap(seed, rule))
                .findFirst();

        System.out.println("Without " + rule + ", the first seed with an overlap is " + caughtBy);
        assertThat(caughtBy).isPresent();
    }

    private static boolean findsOverlap(long seed, Rule switchedOff) {
        try {
            new LossSimulation(seed, switchedOff, new TreeMap<>()).run();
            return false;
        } catch (Promise.Repeat e) {
            return e.getMessage().contains("overlaps");
        }
    }
}
