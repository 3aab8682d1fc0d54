package dev.sleet.segment.internal.ledger;

import dev.sleet.core.internal.Region;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.KeyRequest;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.CeilingRow.Bound;
import dev.sleet.segment.internal.store.CeilingRow.Use;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.ServerRow;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The rules for one counter's ceiling and its jump after a fence, as pure functions.
 *
 * <p>The <em>ceiling</em> is kept a <em>headroom</em> above the counter, and raised when half of that is used. Once it is
 * {@code maxLostTime} old, every replica has it, and it becomes the <em>safe value</em>, below which steps try to stay.
 * After a fence, the counter jumps by its <em>allowance</em>, which reaches the ceiling and grows with the lost time.
 * A jump itself has no such cover. If a second failover loses it, the next jump is higher only by what the further lost
 * time adds, which is nothing once a cap is reached. The holders' reports cover that.
 *
 * @param leastHeadroom the headroom of a counter that is hardly used
 * @param maxValue the highest value that its row allows
 * @param series null unless the counter is one period of a number
 */
public record Ceilings(long leastHeadroom, long maxValue, KeyRequest.@Nullable Series series, long maxLostMillis) {
    private static final long LEAST_HEADROOM = 1_000_000;
    private static final long LEAST_STEPS_OF_HEADROOM = 100;
    private static final long WINDOW_MILLIS = Duration.ofMinutes(20).toMillis();

    /** Headrooms and jumps allow for this many times the recorded use. */
    private static final long SURGE_FACTOR = 10;

    private static final long MOST_HEADROOMS_IN_A_JUMP = 10;

    /** A jump takes at most one part in this many of what is left below a maximum or within a width. */
    private static final long PARTS_OF_THE_REST = 10;

    /** A dated number starts afresh in its next period, so it can spare more. */
    private static final long PARTS_OF_THE_REST_IF_DATED = 2;

    /** Returns the least headroom of a key with this minimum step, which must allow for the values of other regions. */
    public static long leastHeadroom(long minStep, Region region) {
        return Math.max(LEAST_HEADROOM, times(minStep, LEAST_STEPS_OF_HEADROOM * region.count()));
    }

    /** Returns the rules for a counter whose row has the settings in {@code counter}. */
    public static Ceilings of(
            CounterRow counter, long defaultMinStep, KeyRequest.@Nullable Series series, GuardReading guard) {
        long minStep = Objects.requireNonNullElse(counter.overrides().minStep(), defaultMinStep);
        long least = series == null ? leastHeadroom(minStep, guard.region()) : series.range() / PARTS_OF_THE_REST;
        return new Ceilings(least, counter.maxValue(), series, guard.maxLostMillis());
    }

    /** Returns the name of a counter's row in {@code id_ceiling}. A Leaf tag can be any text, but that name is ASCII. */
    public static String rowName(CounterTable table, String counter) {
        if (table == CounterTable.ID_SEGMENT) {
            return counter;
        }
        boolean isPlain = counter.chars().allMatch(c -> c > ' ' && c <= '~');
        return isPlain ? "~" + counter : "~ " + UUID.nameUUIDFromBytes(counter.getBytes(StandardCharsets.UTF_8));
    }

    /** Returns the sum, or the largest value if that is too large. */
    static long plus(long value, long more) {
        return value > 0 && more > Long.MAX_VALUE - value ? Long.MAX_VALUE : value + more;
    }

    private static long times(long value, long factor) {
        return factor > 0 && value > Long.MAX_VALUE / factor ? Long.MAX_VALUE : value * factor;
    }

    /** Returns how many values were granted in the last 20 minutes, as far as two windows can tell. */
    public static long recentUse(CeilingRow row, long counter, long nowMillis) {
        Use use = rolled(row.use(), counter, nowMillis);
        double stillRecent = 1 - (double) (nowMillis - use.windowStartMillis()) / WINDOW_MILLIS;
        return plus(Math.max(0, counter - use.windowValue()), (long) (use.earlier() * stillRecent));
    }

    /** Returns the time that may have been lost by the fences that a row of this generation has not jumped for. */
    public static long lostSince(long generation, List<ServerRow.Fence> fences) {
        return fences.stream()
                .filter(fence -> fence.generation() > generation)
                .mapToLong(ServerRow.Fence::lostMillis)
                .sum();
    }

    /** Returns where a counter has to be after fences that may have lost this much time between them. */
    public long jumpTarget(CeilingRow row, long counter, long lostMillis) {
        return jumpTarget(row, counter, lostMillis, headroomsFor(lostMillis));
    }

    /**
     * Returns where a counter with no record has to start. One that was lost started above the fences before the last, so
     * each fence has to add something, even once the lost time has earned the most headrooms that it can.
     */
    long startTarget(CeilingRow first, long counter, List<ServerRow.Fence> fences) {
        long lostMillis = 0;
        int beyondTheMost = 0;
        for (ServerRow.Fence fence : fences) {
            if (fence.generation() > first.generation()) {
                beyondTheMost += headroomsFor(lostMillis) >= MOST_HEADROOMS_IN_A_JUMP ? 1 : 0;
                lostMillis += fence.lostMillis();
            }
        }
        return jumpTarget(first, counter, lostMillis, headroomsFor(lostMillis) + beyondTheMost);
    }

    private double headroomsFor(long lostMillis) {
        return Math.min(MOST_HEADROOMS_IN_A_JUMP, 1 + (double) lostMillis / maxLostMillis);
    }

    private long jumpTarget(CeilingRow row, long counter, long lostMillis, double headrooms) {
        // The use is taken as it was recorded. If it were measured up to now,
        // the lost time itself would make a busy key look idle.
        long usePerWindow = Math.max(row.use().earlier(), counter - row.use().windowValue());
        double allowance = headrooms * Math.max(row.bound().headroom(), leastHeadroom)
                + (double) SURGE_FACTOR * usePerWindow * lostMillis / WINDOW_MILLIS;
        // Sleet 0.2.0 may have granted up to a ceiling that it put beyond a number's width.
        long ceiling = Math.min(row.bound().ceiling(), plus(counter, shareOfMaximum(counter)));
        return Math.max(ceiling, plus(counter, Math.min(Math.round(allowance), longestJump(counter))));
    }

    /** Returns a counter's first ceiling, which counts as safe at once. */
    public CeilingRow first(String name, long counter, long generation, long nowMillis) {
        long headroom = headroom(counter, 0);
        long ceiling = plus(counter, headroom);
        return new CeilingRow(
                name, generation, new Bound(ceiling, headroom, nowMillis, ceiling), 0, new Use(nowMillis, counter, 0));
    }

    /** Returns the row after its counter has jumped. The gap does not count as use. */
    CeilingRow afterJump(CeilingRow row, long from, long to, long generation, long nowMillis) {
        long headroom = Math.min(row.bound().headroom(), longestJump(to));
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
        boolean isOutdated = room > longestJump(end) || bound.raisedAtMillis() - nowMillis > maxLostMillis;
        if (runsLow || isOutdated) {
            long ceiling = plus(end, headroom);
            bound = new Bound(ceiling, headroom, nowMillis, Math.min(safe, ceiling));
        }
        long uncoveredUntilMillis = end > safe ? bound.raisedAtMillis() + maxLostMillis : row.uncoveredUntilMillis();
        return new CeilingRow(row.name(), row.generation(), bound, uncoveredUntilMillis, use);
    }

    /** Returns the headroom for a counter that has granted this many values in the last 20 minutes. */
    public long headroom(long counter, long recentUse) {
        return Math.min(Math.max(leastHeadroom, times(recentUse, SURGE_FACTOR)), longestJump(counter));
    }

    private long longestJump(long counter) {
        if (series == null || series.width() == KeyRequest.Width.NONE) {
            return shareOfMaximum(counter);
        }
        // A number that has outgrown its width is kept within the one that it has now.
        long range = series.range();
        while (series.width() == KeyRequest.Width.GROWS && range <= counter && range < Long.MAX_VALUE) {
            range = times(range, 10);
        }
        long share = (range - 1 - counter) / (series.isDated() ? PARTS_OF_THE_REST_IF_DATED : PARTS_OF_THE_REST);
        return Math.min(shareOfMaximum(counter), Math.max(1, share));
    }

    private long shareOfMaximum(long counter) {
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
