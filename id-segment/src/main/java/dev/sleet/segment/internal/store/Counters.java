package dev.sleet.segment.internal.store;

import dev.sleet.segment.internal.grant.Overrides;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A table of counters, within one transaction. Every write compares what was read, and a mismatch ends the transaction
 * as a conflict, which is retried. Leaf's table refuses {@link #insert} and {@link #override}.
 */
public interface Counters {
    /** The most names that one call may be given, which keeps a statement within every driver's limits. */
    int MAX_NAMES = 250;

    /** Throws {@code SetupException} unless the table can be read. */
    void check();

    /** Returns every row in order of name, unlocked. */
    List<CounterRow> all();

    /** Returns those of the named rows that exist, unlocked. */
    Map<String, CounterRow> read(List<String> names);

    Map<String, CounterRow> lock(List<String> names, Locking locking);

    default Optional<CounterRow> lock(String name) {
        return Optional.ofNullable(lock(List.of(name), Locking.WAIT).get(name));
    }

    /** Returns what is wrong with a row that a read in this transaction has left out as unusable, and how to mend it. */
    default Optional<String> defectOf(String name) {
        return Optional.empty();
    }

    /** Returns a row, inserted by hand, whose name differs from this key only in case or trailing space. */
    Optional<CounterRow> twinOf(String key);

    /** Inserts a counter unless one has the name, and returns whether it did. */
    boolean insert(String name, long next);

    /** Moves each counter from the value that was read to a higher one. */
    void advance(Map<CounterRow, Long> nextValues);

    default void advance(CounterRow locked, long next) {
        advance(Map.of(locked, next));
    }

    void override(CounterRow locked, Overrides overrides);

    /** Locks a counter, which is first created at {@code next} if it is missing. */
    default CounterRow lockOrCreate(String name, long next) {
        return lock(name).orElseGet(() -> {
            insert(name, next);
            return lock(name).orElseThrow();
        });
    }
}
