package dev.sleet.hybrid.simulation;

import dev.sleet.core.IdLayout;
import dev.sleet.core.RollbackPolicy;
import java.time.Duration;
import java.util.random.RandomGenerator;

/** The shape of one run, as its seed chose it. Layouts are tiny, so that any overlap of ranges soon repeats an ID. */
record Scenario(
        IdLayout layout,
        RollbackPolicy policy,
        int hosts,
        int workers,
        Duration leaseHorizon,
        Duration renewEvery,
        Duration maxClockSkew,
        Duration maxLead,
        FaultyClocks faultyClocks,
        boolean databaseFaults,
        boolean failovers) {

    static final Duration CALL_TIMEOUT = Duration.ofSeconds(1);

    static final Duration MAX_LOST_TIME = Duration.ofSeconds(5);

    /** Promise 4 is checked in every case but the last. */
    enum FaultyClocks {
        ONE_WALL_CLOCK,
        ONE_NANO_TIME,
        THE_DATABASES,
        ALL
    }

    static Scenario choose(RandomGenerator random) {
        IdLayout layout = random.nextBoolean()
                ? new IdLayout(IdLayout.DEFAULT.epoch(), 38, 2, 3, 1)
                : new IdLayout(IdLayout.DEFAULT.epoch(), 38, 3, 2, 4);
        Duration horizon = Duration.ofSeconds(pick(random, 2, 2, 8, 30));
        FaultyClocks[] clocks = {
            FaultyClocks.ONE_WALL_CLOCK,
            FaultyClocks.ONE_WALL_CLOCK,
            FaultyClocks.ONE_NANO_TIME,
            FaultyClocks.THE_DATABASES,
            FaultyClocks.ALL,
            FaultyClocks.ALL
        };
        RollbackPolicy policy = switch (random.nextInt(10)) {
            case 0 -> RollbackPolicy.strict();
            case 1 -> RollbackPolicy.carry();
            default -> RollbackPolicy.fallback();
        };
        FaultyClocks faultyClocks = clocks[random.nextInt(clocks.length)];
        // A fence is placed by the database's clock, so failovers are promised only while that is right.
        boolean mayFailOver = faultyClocks == FaultyClocks.ONE_WALL_CLOCK || faultyClocks == FaultyClocks.ONE_NANO_TIME;
        return new Scenario(
                layout,
                policy,
                random.nextInt(2, 5),
                random.nextInt(1, 4),
                horizon,
                horizon.dividedBy(pick(random, 4, 10)),
                Duration.ofSeconds(pick(random, 2, 4, 10)),
                Duration.ofMillis(pick(random, 0, 20, 250)),
                faultyClocks,
                random.nextInt(3) > 0,
                mayFailOver && random.nextInt(4) > 0);
    }

    static long pick(RandomGenerator random, long... options) {
        return options[random.nextInt(options.length)];
    }
}
