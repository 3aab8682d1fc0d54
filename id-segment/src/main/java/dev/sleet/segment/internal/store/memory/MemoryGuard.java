package dev.sleet.segment.internal.store.memory;

import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.Change;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.GuardRow;
import dev.sleet.segment.internal.store.GuardTables;
import dev.sleet.segment.internal.store.Locking;
import dev.sleet.segment.internal.store.ServerName;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The guard's rows in a {@link MemoryStore}, guarded by its lock. */
final class MemoryGuard implements GuardTables {
    private final InstantSource clock;
    private final Journal journal;
    private final MemoryCounters counters;
    private final Map<String, CeilingRow> ceilings = new TreeMap<>();
    private int serverNumber = 1;
    private GuardRow row;

    MemoryGuard(InstantSource clock, Journal journal, MemoryCounters counters, boolean enabled) {
        this.clock = clock;
        this.journal = journal;
        this.counters = counters;
        GuardRow.Settings defaults = GuardRow.NEW.settings();
        this.row = GuardRow.NEW
                .on(server())
                .with(new GuardRow.Settings(enabled, defaults.maxLostTime(), defaults.region()));
    }

    void changeServer() {
        serverNumber++;
    }

    /** A test's clock may take time to read, so it is left alone while nothing depends on it. */
    @Override
    public GuardReading read() {
        return new GuardReading(
                GuardReading.Access.FULL, row, name(), row.settings().enabled() ? clock.millis() : 0);
    }

    @Override
    public LockedCounters lockCounters(List<String> names, Locking locking) {
        return new LockedCounters(read(), counters.read(names), ceilings(names));
    }

    @Override
    public Map<String, CeilingRow> ceilings(List<String> names) {
        return MemoryCounters.select(ceilings, names);
    }

    @Override
    public List<CeilingRow> uncovered(long nowMillis, int limit) {
        return ceilings.values().stream()
                .filter(ceiling -> ceiling.uncoveredUntilMillis() > nowMillis)
                .limit(limit)
                .toList();
    }

    @Override
    public void replace(GuardRow read, GuardRow next) {
        journal.record(() -> row = read);
        row = next;
    }

    @Override
    public void writeCeilings(List<Change<CeilingRow>> changes) {
        changes.forEach(change -> journal.put(ceilings, change.next().name(), change.next()));
    }

    /** No other release can reach this store. */
    @Override
    public void shutOutOldReaders() {}

    private ServerName name() {
        return new ServerName(server(), Map.of("server", server()), server(), "", false, true);
    }

    private String server() {
        return "in-memory server " + serverNumber;
    }
}
