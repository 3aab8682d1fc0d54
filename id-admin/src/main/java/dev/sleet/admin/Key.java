package dev.sleet.admin;

import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.grant.Overrides;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.KeyIndex;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A business key, or a number with all its periods. Where a setting is null, each allocator's own applies.
 *
 * @param name the key; a number's ends in {@code #}
 * @param next the first value that has not been granted; for a number, in its current period
 * @param headroom how many values lie from there up to its limit
 * @param maxValue the highest value that may be granted
 * @param limit the highest value that can be issued: {@code maxValue}, or less if a scrambled number's width ends first
 * @param minStep the first and smallest segment
 * @param maxStep the size that segments can grow to
 * @param prefetchAt the share of a segment whose use starts the next load
 * @param segmentLifetime how long a segment should last
 * @param period the digits of a number's current date, or of its latest if its zone is not on record; null if it has none
 */
public record Key(
        String name,
        long next,
        long headroom,
        @Nullable Long maxValue,
        @Nullable Long limit,
        @Nullable Long minStep,
        @Nullable Long maxStep,
        @Nullable Double prefetchAt,
        @Nullable Duration segmentLifetime,
        @Nullable String period) {

    /** Returns whether this is a number, such as a daily order number, and not a plain key. */
    public boolean isNumber() {
        return Names.isNumberSettings(name);
    }

    /** Returns the settings in its row. */
    public KeySettings settings() {
        return new KeySettings(minStep, maxStep, prefetchAt, segmentLifetime, maxValue);
    }

    /** Returns whether every value up to its maximum has been granted. Processes may still hold some of them. */
    public boolean isUsedUp() {
        return headroom == 0;
    }

    /** Returns whether nine tenths of its values or more have been granted. */
    public boolean isNearlyUsedUp() {
        return headroom <= next / KeyIndex.USED_FOR_EACH_LEFT;
    }

    /** Returns a line of text if it is {@linkplain #isNearlyUsedUp nearly used up}. */
    public Optional<String> warning() {
        return FleetRules.ofKey(this).map(Finding::toString);
    }

    /** Returns the name of the row that counts. */
    String counterName() {
        return period == null ? name : name + period;
    }

    static Key of(CounterRow row) {
        return of(row, null, Long.MAX_VALUE);
    }

    /** @param lastInWidth the highest value that a number can print */
    static Key of(CounterRow row, @Nullable String period, long lastInWidth) {
        Overrides set = row.overrides();
        return new Key(
                row.name(),
                row.next(),
                Math.max(0, Math.min(row.maxValue(), lastInWidth) - row.next() + 1),
                set.maxValue(),
                lastInWidth < row.maxValue() ? Long.valueOf(lastInWidth) : set.maxValue(),
                set.minStep(),
                set.maxStep(),
                set.prefetchAt(),
                set.segmentLifetime(),
                period);
    }
}
