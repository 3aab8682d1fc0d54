package dev.sleet.segment.internal.store.memory;

import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.Change;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.GuardRow;
import dev.sleet.segment.internal.store.GuardTables;
import dev.sleet.segment.internal.store.HorizonRow;
import dev.sleet.segment.internal.store.Locking;
import dev.sleet.segment.internal.store.ServerName;
import dev.sleet.segment.internal.store.ServerRow;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** The guard's rows in a {@link MemoryStore}, guarded by its lock. */
final class MemoryGuard implements GuardTables {
    private final InstantSource clock;
    private final Journal journal;
    private final MemoryCounters counters;
    private final Map<String, CeilingRow> ceilings = new TreeMap<>();
    private final Map<String, HorizonRow> horizons = new HashMap<>();
    private final NavigableMap<Long, ServerRow> servers = new TreeMap<>();
    private final Map<Integer, GuardRow> rows = new HashMap<>();
    private ServerName name;

    MemoryGuard(InstantSource clock, Journal journal, MemoryCounters counters, boolean enabled) {
        this.clock = clock;
        this.journal = journal;
        this.counters = counters;
        this.name = nameOf("1", "1");
        GuardRow.Settings defaults = GuardRow.NEW.settings();
        rows.put(1, GuardRow.NEW.with(new GuardRow.Settings(enabled, defaults.maxLostTime(), defaults.region())));
        ServerRow.Seen seen = new ServerRow.Seen(name.parts(), List.of(name.startChecksum()), true, "");
        // As after migrate(), the first server is on record before anything can be lost.
        servers.put(1L, new ServerRow(1, "first", "", seen, ServerRow.Pause.NONE, ServerRow.NEW.fence(), 0));
    }

    /** Starts the server again, under a name that is new or that it had before. */
    void start(boolean isAnotherServer) {
        String start = String.valueOf(Long.parseLong(name.start()) + 1);
        name = nameOf(isAnotherServer ? start : name.member(), start);
    }

    /** A test's clock may take time to read, so it is left alone while nothing depends on it. */
    @Override
    public GuardReading read() {
        GuardRow row = Objects.requireNonNull(rows.get(1));
        return new GuardReading(
                row, servers.lastEntry().getValue(), name, row.settings().enabled() ? clock.millis() : 0);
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
    public List<ServerRow.Fence> fences() {
        return servers.values().stream()
                .filter(ServerRow::isFenced)
                .map(ServerRow::fence)
                .toList();
    }

    @Override
    public Optional<HorizonRow> horizon(String namespace) {
        return Optional.ofNullable(horizons.get(namespace));
    }

    @Override
    public void replace(GuardReading read, GuardReading next) {
        if (!next.equals(read)) {
            journal.put(rows, 1, next.row());
            journal.put(servers, next.server().id(), next.server());
        }
    }

    @Override
    public void writeCeilings(List<Change<CeilingRow>> changes) {
        changes.forEach(change -> journal.put(ceilings, change.next().name(), change.next()));
    }

    @Override
    public void writeHorizon(Change<HorizonRow> change) {
        journal.put(horizons, change.next().namespace(), change.next());
    }

    /** No other release can reach this store. */
    @Override
    public void shutOutOldReaders() {}

    private static ServerName nameOf(String server, String start) {
        return new ServerName(null, Map.of("server", server), server, start, false, true);
    }
}
