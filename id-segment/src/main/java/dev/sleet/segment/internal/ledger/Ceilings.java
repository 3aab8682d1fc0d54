package dev.sleet.segment.internal.ledger;

import dev.sleet.core.internal.Region;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.CeilingRow.Bound;
import dev.sleet.segment.internal.store.CeilingRow.Use;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.GuardReading;
import java.time.Duration;
import java.util.Objects;

/**
 * The rules for one key's ceiling, as pure functions.
 *
 * <p>The <em>ceiling</em> is kept a <em>headroom</em> above the counter, and raised when half of that is used. Once it is
 * {@code maxLostTime} old, every replica has it, and it becomes the <em>safe value</em>. Grants stay below the safe
 * value, so a counter that jumps to its ceiling after a failover is above every grant that was lost.
 *
 * @param leastHeadroom the headroom of a key that is hardly used
 * @param maxValue the highest value that the key may grant
 */
public record Ceilings(long leastHeadroom, long maxValue, long maxLostMillis) {
    private static final long LEAST_HEADROOM = 1_000_000;
    private static final long LEAST_STEPS_OF_HEADROOM = 100;
    private static final long WINDOW_MILLIS = Duration.ofMinutes(20).toMillis();
    private static final long WINDOWS_OF_HEADROOM = 10;

    /** Near a maximum, the headroom is at most one part in this many of what is left, so a failover cannot use it up. */
    private static final long PARTS_OF_THE_REST = 10;

    /** Returns the least headroom of a key with this minimum step, which must allow for the values of other regions. */
    public static long leastHeadroom(long minStep, Region region) {
        return Math.max(LEAST_HEADROOM, times(minStep, LEAST_STEPS_OF_HEADROOM * region.count()));
    }

    /** Returns the rules for a key whose row has the settings in {@code counter}. */
    public static Ceilings of(CounterRow counter, long defaultMinStep, GuardReading guard) {
        long minStep = Objects.requireNonNullElse(counter.overrides().minStep(), defaultMinStep);
        return new Ceilings(
                leastHeadroom(minStep, guard.region()),
                counter.maxValue(),
                guard.row().settings().maxLostTime().toMillis());
    }

    /** Returns the sum, or the largest value if that is too large. */
    static long plus(long value, long more) {
        return value > 0 && more > Long.MAX_VALUE - value ? Long.MAX_VALUE : value + more;
    }

    static long times(long value, long factor) {
        return factor > 0 && value > Long.MAX_VALUE / factor ? Long.MAX_VALUE : value * factor;
    }

    /**
     * Returns where a counter has to be before it grants in this generation. A generation that it seems to have missed
     * may hold a jump that was lost, along with the grants of up to one headroom that followed it.
     */
    public static long jumpTarget(CeilingRow row, long counter, long generation) {
        if (generation <= row.generation()) {
            return counter;
        }
        long missed = generation - row.generation() - 1;
        return plus(Math.max(counter, row.bound().ceiling()), times(row.bound().headroom(), missed));
    }

    /** Returns how many values were granted in the last 20 minutes, as far as two windows can tell. */
    public static long recentUse(CeilingRow row, long counter, long nowMillis) {
        Use use = rolled(row.use(), counter, nowMillis);
        double stillRecent = 1 - (double) (nowMillis - use.windowStartMillis()) / WINDOW_MILLIS;
        return plus(Math.max(0, counter - use.windowValue()), (long) (use.earlier() * stillRecent));
    }

    /** Returns a key's first ceiling, which counts as safe at once. */
    public CeilingRow first(String name, long counter, long generation, long nowMillis) {
        long headroom = headroom(counter, 0);
        long ceiling = plus(counter, headroom);
        return new CeilingRow(
                name, generation, new Bound(ceiling, headroom, nowMillis, ceiling), 0, new Use(nowMillis, counter, 0));
    }

    /**
     * Returns the row after its counter has jumped. The new ceiling is safe at once only because it keeps the stored
     * headroom: if this write is lost, that is exactly how much further the next jump goes.
     */
    static CeilingRow afterJump(CeilingRow row, long from, long to, long generation, long nowMillis) {
        long headroom = row.bound().headroom();
        long ceiling = plus(to, headroom);
        Use use = new Use(
                row.use().windowStartMillis(),
                plus(row.use().windowValue(), to - from),
                row.use().earlier());
        return new CeilingRow(row.name(), generation, new Bound(ceiling, headroom, nowMillis, ceiling), 0, use);
    }

    /** Returns the latest ceiling that a replica is sure to have. */
    long safeValue(CeilingRow row, long nowMillis) {
        Bound bound = row.bound();
        return nowMillis - bound.raisedAtMillis() >= maxLostMillis ? bound.ceiling() : bound.safeValue();
    }

    /** Returns the row once the counter has moved from {@code start} to {@code end}. It is mostly the same row. */
    public CeilingRow afterGrant(CeilingRow row, long start, long end, long nowMillis) {
        Use use = rolled(row.use(), start, nowMillis);
        CeilingRow counted = new CeilingRow(row.name(), row.generation(), row.bound(), row.uncoveredUntilMillis(), use);
        long safe = safeValue(row, nowMillis);
        long headroom = headroom(end, recentUse(counted, end, nowMillis));
        Bound bound = row.bound();
        long room = bound.ceiling() - end;
        boolean runsLow = room <= headroom / 2;
        // A maximum that was set after the ceiling, or a time from a clock that has since been put back.
        boolean isOutdated = room / 2 > headroomNearMaximum(end) || bound.raisedAtMillis() - nowMillis > maxLostMillis;
        if (runsLow || isOutdated) {
            long ceiling = plus(end, headroom);
            bound = new Bound(ceiling, headroom, nowMillis, Math.min(safe, ceiling));
        }
        long uncoveredUntilMillis = end > safe ? bound.raisedAtMillis() + maxLostMillis : row.uncoveredUntilMillis();
        return new CeilingRow(row.name(), row.generation(), bound, uncoveredUntilMillis, use);
    }

    /** Returns the headroom for a counter that has granted this many values in the last 20 minutes. */
    public long headroom(long counter, long recentUse) {
        return Math.min(Math.max(leastHeadroom, times(recentUse, WINDOWS_OF_HEADROOM)), headroomNearMaximum(counter));
    }

    private long headroomNearMaximum(long counter) {
        return Math.max(1, (maxValue - Math.max(0, counter)) / PARTS_OF_THE_REST);
    }

    /** Begins a new window once the current one is full. One that ran longer is scaled down to the usual length. */
    private static Use rolled(Use use, long counter, long nowMillis) {
        long ageMillis = nowMillis - use.windowStartMillis();
        if (Math.abs(ageMillis) < WINDOW_MILLIS) {
            return use;
        }
        double used = (double) Math.max(0, counter - use.windowValue());
        return new Use(nowMillis, counter, (long) (used * WINDOW_MILLIS / Math.abs(ageMillis)));
    }
}
