package dev.sleet.segment.internal.store;

import dev.sleet.segment.internal.grant.Overrides;

/** A counter, whose {@code next} is the first value that has not been granted. */
public record CounterRow(String name, long next, Overrides overrides) {

    /** Returns the highest value that may be granted. The value after it has to fit in the row too. */
    public long maxValue() {
        Long set = overrides.maxValue();
        return Math.min(set == null ? Long.MAX_VALUE : set, Long.MAX_VALUE - 1);
    }
}
