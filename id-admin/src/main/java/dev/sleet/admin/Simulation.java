package dev.sleet.admin;

import dev.sleet.admin.TuningReport.Outcome;
import dev.sleet.segment.internal.grant.Overrides;
import dev.sleet.segment.internal.grant.StepRule;
import dev.sleet.segment.internal.grant.Tuning;
import dev.sleet.segment.internal.keys.DemandMeter;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Follows one process from its start at a steady rate, a load at a time, by the allocator's own rule for steps. It leaves
 * out the failover guard, under which a step takes longer to grow but settles at the same size.
 */
final class Simulation {
    /** Enough for the step to settle at any rate. */
    private static final int SEGMENTS = 40;

    private static final int SEGMENTS_WITH_STALLS_COUNTED = 10;
    private static final StepRule.Room NO_LIMIT = new StepRule.Room(Long.MAX_VALUE, Long.MAX_VALUE);

    /** A difference of two {@code nanoTime}s must not overflow. */
    private static final double LONGEST_NANOS = 1e18;

    private Simulation() {}

    static Outcome run(KeySettings settings, Workload load, Duration latency) {
        Overrides row = settings.checked();
        Tuning tuning = Tuning.DEFAULT.with(row);
        StepRule rule = StepRule.forKeys(Tuning.DEFAULT);
        DemandMeter meter = new DemandMeter(0);
        Duration runsFor = load.runsFor();
        long wanted = runsFor == null ? Long.MAX_VALUE : (long) Math.ceil(load.idsIn(runsFor));
        long usedDuringLoad = (long) Math.ceil(load.rate() * latency.toNanos() / 1e9);

        long step = tuning.minStep();
        long granted = step;
        long used = 0;
        long nowNanos = 0;
        long mostHeld = step;
        long fewestHeld = Long.MAX_VALUE;
        long heldAtLastGrant = Long.MAX_VALUE;
        int stalls = 0;
        int grants = 1;
        for (; grants < SEGMENTS; grants++) {
            long usedAtLoad = Math.max(used, granted - step + tuning.loadAfter(step, 0));
            if (usedAtLoad > wanted) {
                break;
            }
            nowNanos += (long) Math.min(LONGEST_NANOS, 1e9 * (usedAtLoad - used) / load.rate());
            step = rule.step(row, meter.read(usedAtLoad, nowNanos), 0, NO_LIMIT);

            // The buffer is lowest just before the reply, and highest just after it.
            nowNanos += latency.toNanos();
            used = Math.min(granted, usedAtLoad + usedDuringLoad);
            meter.closeWindow(used, nowNanos);
            if (granted < wanted) {
                heldAtLastGrant = granted - used;
                fewestHeld = Math.min(fewestHeld, heldAtLastGrant);
                stalls += usedAtLoad + usedDuringLoad > granted && grants <= SEGMENTS_WITH_STALLS_COUNTED ? 1 : 0;
            }
            granted += step;
            mostHeld = Math.max(mostHeld, granted - used);
        }

        boolean ended = grants < SEGMENTS;
        return new Outcome(
                tuning.minStep(),
                tuning.maxStep(),
                tuning.prefetchAt(),
                tuning.segmentLifetime(),
                step,
                stalls,
                60 * load.rate() * (ended ? (double) grants / wanted : 1.0 / Math.max(step, usedDuringLoad)),
                timeToUse(fewestHeld, load),
                timeToUse(heldAtLastGrant, load),
                ended ? granted - wanted : mostHeld);
    }

    /** Returns null for a process that never needed more than it had. */
    private static @Nullable Duration timeToUse(long ids, Workload load) {
        return ids == Long.MAX_VALUE ? null : load.timeFor((double) ids);
    }
}
