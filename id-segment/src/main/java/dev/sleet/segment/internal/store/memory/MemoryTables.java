package dev.sleet.segment.internal.store.memory;

import dev.sleet.core.SetupException;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.CounterTable;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.NamespaceRow;
import dev.sleet.segment.internal.store.Overrides;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.WorkerRow;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The rows of a {@link MemoryStore}, guarded by its lock. */
final class MemoryTables implements Tables, Counters {
    private final InstantSource clock;
    private final Map<String, NamespaceRow> namespaces = new TreeMap<>();
    private final Map<String, Map<Integer, WorkerRow>> workers = new HashMap<>();
    private final Map<String, CounterRow> counters = new TreeMap<>();

    MemoryTables(InstantSource clock) {
        this.clock = clock;
    }

    @Override
    public long clockMillis() {
        return clock.millis();
    }

    @Override
    public void checkSchema() {}

    @Override
    public List<String> durabilityRisks() {
        return List.of();
    }

    @Override
    public Counters counters(CounterTable table) {
        if (table != CounterTable.ID_SEGMENT) {
            throw new SetupException("An in-memory database has no " + table.tableName() + ". Turn leafAlloc off.");
        }
        return this;
    }

    @Override
    public List<NamespaceRow> namespaces() {
        return List.copyOf(namespaces.values());
    }

    @Override
    public Optional<NamespaceRow> namespace(String name) {
        return Optional.ofNullable(namespaces.get(name));
    }

    @Override
    public void insertNamespace(NamespaceRow row) {
        namespaces.putIfAbsent(row.name(), row);
    }

    @Override
    public void holdWorkers(String namespace, long until) {
        namespaces.computeIfPresent(
                namespace, (name, row) -> new NamespaceRow(name, row.layout(), Math.max(row.heldUntil(), until)));
    }

    @Override
    public List<WorkerRow> workers(String namespace) {
        return List.copyOf(workersOf(namespace).values());
    }

    @Override
    public Optional<WorkerRow> lockWorker(String namespace, int workerId) {
        return Optional.ofNullable(workersOf(namespace).get(workerId));
    }

    @Override
    public boolean insertWorker(String namespace, WorkerRow row) {
        return workersOf(namespace).putIfAbsent(row.workerId(), row) == null;
    }

    @Override
    public void updateWorker(String namespace, WorkerRow row) {
        workersOf(namespace).replace(row.workerId(), row);
    }

    private Map<Integer, WorkerRow> workersOf(String namespace) {
        return workers.computeIfAbsent(namespace, name -> new TreeMap<>());
    }

    @Override
    public void check() {}

    @Override
    public List<CounterRow> all() {
        return List.copyOf(counters.values());
    }

    @Override
    public List<CounterRow> overridden() {
        return counters.values().stream()
                .filter(row -> !row.overrides().equals(Overrides.NONE))
                .toList();
    }

    @Override
    public Optional<CounterRow> lock(String name) {
        return Optional.ofNullable(counters.get(name));
    }

    @Override
    public boolean insert(String name, long next) {
        return counters.putIfAbsent(name, new CounterRow(name, next, Overrides.NONE)) == null;
    }

    @Override
    public void advance(CounterRow locked, long next) {
        counters.computeIfPresent(locked.name(), (name, row) -> new CounterRow(name, next, row.overrides()));
    }

    @Override
    public void override(CounterRow locked, Overrides overrides) {
        counters.computeIfPresent(locked.name(), (name, row) -> new CounterRow(name, row.next(), overrides));
    }
}
