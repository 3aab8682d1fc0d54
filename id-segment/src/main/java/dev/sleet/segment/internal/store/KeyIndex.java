package dev.sleet.segment.internal.store;

import java.util.List;

/** Lists the rows of {@code id_segment} for people, a bounded number at a time. It locks nothing. */
public interface KeyIndex {
    /** A counter is nearly used up when it has granted this many values for each one that is left. */
    int USED_FOR_EACH_LEFT = 9;

    /**
     * Returns keys, and the settings rows of numbers, in order of name. Lanes and numbers' periods are left out.
     *
     * @param containing text that each name must hold; empty for all
     * @param after the last name of the page before; empty for the first page
     */
    List<CounterRow> page(String containing, String after, int limit);

    /** Returns how many rows {@link #page} would find in all. It reads the whole index. */
    long count(String containing);

    /** Returns the plain keys that are nearly used up, those with the fewest values left first. It reads every row. */
    List<CounterRow> nearlyUsedUp(int limit);

    /** Returns the settings row of each number that has a maximum or is scrambled, and perhaps others. It reads every row. */
    List<CounterRow> boundedNumbers();

    /** Returns the rows of a number's periods, from the highest name down. */
    List<CounterRow> periodsOf(String key, int limit);
}
