package dev.sleet.segment.internal.store;

import java.util.List;
import java.util.Map;

/**
 * The tables of migration V2, within one transaction. Where they cannot be read, the reads say so or find nothing. A
 * write that finds another value than was read ends the transaction as a conflict, which is retried.
 */
public interface GuardTables {
    /** Counters of {@code id_segment}, with all that the guard needs to grant from them. */
    record LockedCounters(GuardReading guard, Map<String, CounterRow> counters, Map<String, CeilingRow> ceilings) {}

    GuardReading read();

    /** Locks counters, and reads their ceilings and the guard's row in the same round trip. */
    LockedCounters lockCounters(List<String> names, Locking locking);

    /** Returns the ceilings of the named counters, unlocked. */
    Map<String, CeilingRow> ceilings(List<String> names);

    /** Returns the ceilings of keys that are uncovered at this time, in order of name. */
    List<CeilingRow> uncovered(long nowMillis, int limit);

    void replace(GuardRow read, GuardRow next);

    void writeCeilings(List<Change<CeilingRow>> changes);

    /** Makes code that knows only schema V1 refuse to start. */
    void shutOutOldReaders();
}
