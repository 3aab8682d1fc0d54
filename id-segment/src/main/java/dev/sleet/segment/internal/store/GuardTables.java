package dev.sleet.segment.internal.store;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The failover guard's tables, within one transaction. A write that finds another value than was read ends the
 * transaction as a conflict, which is retried.
 */
public interface GuardTables {
    /** Counters, with all that the guard needs to grant from them. */
    record LockedCounters(GuardReading guard, Map<String, CounterRow> counters, Map<String, CeilingRow> ceilings) {}

    GuardReading read();

    /** Locks counters of {@code id_segment}, and reads their ceilings and the guard's rows in the same round trip. */
    LockedCounters lockCounters(List<String> names, Locking locking);

    /** Returns the ceilings of the named counters, unlocked. */
    Map<String, CeilingRow> ceilings(List<String> names);

    /** Returns the ceilings of keys that are uncovered at this time, in order of name. */
    List<CeilingRow> uncovered(long nowMillis, int limit);

    /** Returns every fence on record, the oldest first. */
    List<ServerRow.Fence> fences();

    Optional<HorizonRow> horizon(String namespace);

    /** Writes those of the two rows that differ. A server's row with a new ID is added beside the old one. */
    void replace(GuardReading read, GuardReading next);

    void writeCeilings(List<Change<CeilingRow>> changes);

    void writeHorizon(Change<HorizonRow> change);

    /** Makes code that knows only schema V1 refuse to start. */
    void shutOutOldReaders();
}
