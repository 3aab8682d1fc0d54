package dev.sleet.admin;

import dev.sleet.core.internal.Require;
import dev.sleet.segment.internal.grant.Tuning;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;

/** The step and threshold that a workload calls for, and why. */
record StepAdvice(long minStep, double prefetchAt, List<String> reasons) {
    /** When an outage ends, a request may still hang until its timeouts are up, and the breaker stay open a second. */
    private static final Duration RECOVERY = Duration.ofSeconds(8);

    private static final double EARLY = 0.1;
    private static final double LATE = 0.9;

    static StepAdvice of(Workload load, Duration slowestGrant) {
        Duration runsFor = load.runsFor();
        return runsFor != null && runsFor.compareTo(load.survive()) <= 0
                ? forJob(load, runsFor)
                : forService(load, slowestGrant);
    }

    /** Returns a key's settings with this advice in them. The table allows no {@code max_step} below the minimum. */
    KeySettings onTopOf(KeySettings settings) {
        Long max = settings.maxStep();
        return settings.withMinStep(minStep)
                .withPrefetchAt(prefetchAt)
                .withMaxStep(max == null ? null : Long.valueOf(Math.max(max, minStep)));
    }

    private static StepAdvice forService(Workload load, Duration slowestGrant) {
        long needed = (long) Math.ceil(load.idsIn(load.survive().plus(RECOVERY).plus(slowestGrant.multipliedBy(2))));
        long step = stepHolding(needed, 1 - EARLY);
        return new StepAdvice(
                step,
                EARLY,
                List.of(
                        "The outage, " + Figures.duration(RECOVERY) + " to reconnect and a grant on either side use "
                                + Figures.count(needed) + " IDs.",
                        "A process holds least as it starts a load: " + Figures.share(1 - EARLY)
                                + " of a step, with prefetch at " + Figures.share(EARLY) + ".",
                        "For that to hold them, the step is " + Figures.count(step) + ", rounded up.",
                        "A later prefetch would need a larger step for the same outage, and so lose more at a restart."));
    }

    private static StepAdvice forJob(Workload load, Duration runsFor) {
        long needed = (long) Math.ceil(load.idsIn(runsFor));
        long step = stepHolding(needed, LATE);
        return new StepAdvice(
                step,
                LATE,
                List.of(
                        "A run is no longer than the outage, so its first segment has to hold all its "
                                + Figures.count(needed) + " IDs.",
                        "With prefetch at " + Figures.share(LATE) + " and a step of " + Figures.count(step)
                                + ", it never loads a second, which it would waste.",
                        "A run that starts during an outage gets no IDs, whatever the settings."));
    }

    /** The extra hundredth and two IDs cover rounding, here and in the allocator. */
    private static long stepHolding(long ids, double share) {
        long step = BigDecimal.valueOf(Math.ceil((ids * 1.01 + 2) / share))
                .round(new MathContext(2, RoundingMode.UP))
                .longValueExact();
        Require.that(
                step <= Tuning.LARGEST_STEP,
                "That needs a step of %s, and the largest is %s. Ask for a lower rate or a shorter outage.",
                Figures.count(step),
                Figures.count(Tuning.LARGEST_STEP));
        return Math.max(10, step);
    }
}
