package dev.sleet.segment.internal.store;

import java.util.List;
import java.util.Optional;

/** A table of counters, within one transaction. Leaf's table refuses {@link #insert} and {@link #override}. */
public interface Counters {

    /** Throws {@code SetupException} unless the table can be read. */
    void check();

    /** Returns every row in order of name, unlocked. */
    List<CounterRow> all();

    /** Returns the rows that override a setting, unlocked. */
    List<CounterRow> overridden();

    Optional<CounterRow> lock(String name);

    /** Inserts a counter unless one has the name, and returns whether it did. */
    boolean insert(String name, long next);

    /**
     * Inserts a counter unless one has the name, before a {@link #lock}. Where many counters are created, this order is
     * needed: MySQL answers a lock on a missing row by locking the gap, in which two creators then deadlock.
     */
    default void ensure(String name, long next) {
        insert(name, next);
    }

    /** Moves a locked counter up to {@code next}. */
    void advance(CounterRow locked, long next);

    void override(CounterRow locked, Overrides overrides);

    /** Locks a counter, which is first created at {@code next} if it is missing. */
    default CounterRow lockOrCreate(String name, long next) {
        return lock(name).orElseGet(() -> {
            insert(name, next);
            return lock(name).orElseThrow();
        });
    }
}
