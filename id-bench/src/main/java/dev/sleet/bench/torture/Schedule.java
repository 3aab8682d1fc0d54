package dev.sleet.bench.torture;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** An endless sequence of faults that depends only on the seed. Each round has every kind once, in a random order. */
final class Schedule {
    private static final List<Kind> LARGE_STEPS =
            List.of(Kind.CLOCK_BACK_1_HOUR, Kind.CLOCK_BACK_5_S, Kind.CLOCK_AHEAD_1_YEAR);

    private final Random random;
    private final int nodes;
    private int rounds;

    Schedule(long seed, int nodes) {
        this.random = new Random(seed);
        this.nodes = nodes;
    }

    List<Fault> nextRound() {
        List<Kind> kinds = new ArrayList<>(List.of(Kind.values()));
        Collections.shuffle(kinds, random);
        rounds++;
        return kinds.stream().map(this::faultOf).toList();
    }

    private Fault faultOf(Kind kind) {
        Duration amount = switch (kind) {
            case ALL_CLOCKS_AT_ONCE -> LARGE_STEPS.get((rounds - 1) % LARGE_STEPS.size()).step;
            case CONNECTIONS_DELAYED -> between(50, 1_500);
            default -> kind.step;
        };
        return new Fault(
                kind,
                between(200, 3_400),
                random.nextInt(nodes),
                between(kind.shortestMillis, kind.longestMillis),
                amount);
    }

    private Duration between(int shortestMillis, int longestMillis) {
        return Duration.ofMillis(random.nextInt(shortestMillis, longestMillis + 1));
    }
}
