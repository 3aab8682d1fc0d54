package dev.sleet.segment.internal.grant;

/**
 * Decides the size of a counter's next segment. What a process does not use before it stops is lost, so a step has to be
 * earned by demand that has lasted.
 *
 * @param defaults the settings that hold where the row has none
 * @param growth how many times the recent use a step may be
 * @param usualMaxStep the largest step, unless the row sets its own or lasting demand would use it up within seconds
 */
public record StepRule(Tuning defaults, int growth, long usualMaxStep) {
    /** At this growth, a surge reaches any step within a few loads, and each segment outlasts the load of the next. */
    private static final int KEY_GROWTH = 10;

    /** A number's gaps are seen by people, so its steps grow more slowly. */
    private static final int NUMBER_GROWTH = 4;

    /** The largest first step of a number. A restart then loses a few hundred numbers. */
    private static final long NUMBER_MIN_STEP = 100;

    /** One step takes a hundredth of a bounded range at most, which leaves room for many processes and restarts. */
    private static final int STEPS_PER_BOUNDED_RANGE = 100;

    /** The room below a key's safe value has to serve the whole fleet until a higher ceiling has aged. */
    private static final int STEPS_BELOW_SAFE_VALUE = 16;

    /** A segment that lasts this long leaves time to load the next, even from a slow database. */
    private static final int LEAST_SECONDS_OF_DEMAND = 10;

    /**
     * How many more values this region can issue.
     *
     * @param belowMaximum before the key is exhausted; no grant passes this
     * @param belowSafeValue before the key is uncovered; {@link Long#MAX_VALUE} while the guard is off. A grant may pass it
     */
    public record Room(long belowMaximum, long belowSafeValue) {}

    /** Grants what callers are waiting for, and no more. */
    public static final StepRule NO_PREFETCH = new StepRule(Tuning.DEFAULT, 0, 0);

    public static StepRule forKeys(Tuning defaults) {
        return new StepRule(defaults, KEY_GROWTH, Long.MAX_VALUE);
    }

    /** Returns the rule for a number whose width holds {@code range} values. */
    public static StepRule forNumbers(Tuning allocators, long range) {
        long usualMaxStep = Math.max(1, range / STEPS_PER_BOUNDED_RANGE);
        long minStep = Math.min(Math.max(1, usualMaxStep / 10), Math.min(NUMBER_MIN_STEP, allocators.minStep()));
        Tuning defaults =
                new Tuning(minStep, allocators.maxStep(), allocators.prefetchAt(), allocators.segmentLifetime());
        return new StepRule(defaults, NUMBER_GROWTH, usualMaxStep);
    }

    /**
     * Returns the size of the next segment. It is never less than the minimum step, or than what callers are waiting for.
     */
    public long step(Overrides row, Demand demand, long idsClaimed, Room room) {
        if (equals(NO_PREFETCH)) {
            return idsClaimed;
        }
        long safeStep = Math.max(room.belowSafeValue() / STEPS_BELOW_SAFE_VALUE, leastFor(demand.idsPerSecond()));
        long allowed = Math.min(safeStep, room.belowMaximum() / STEPS_PER_BOUNDED_RANGE);
        long needed = Math.max(defaults.with(row).minStep(), idsClaimed);
        return Math.max(needed, Math.min(stepFor(row, demand), allowed));
    }

    /** Returns the step that this demand has earned, wherever the counter stands. */
    public long stepFor(Overrides row, Demand demand) {
        Tuning tuning = defaults.with(row);
        long earned = Math.min(tuning.step(demand.idsPerSecond()), growth * demand.recentIds());
        long usual = row.maxStep() == null ? Math.max(usualMaxStep, leastFor(demand.lastingIdsPerSecond())) : earned;
        return Math.max(tuning.minStep(), Math.min(earned, usual));
    }

    private static long leastFor(double idsPerSecond) {
        return Math.round(idsPerSecond * LEAST_SECONDS_OF_DEMAND);
    }
}
