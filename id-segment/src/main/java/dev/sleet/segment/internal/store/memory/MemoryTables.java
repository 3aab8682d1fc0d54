package dev.sleet.segment.internal.store.memory;

import dev.sleet.core.SetupException;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.KeyIndex;
import dev.sleet.segment.internal.store.NamespaceRow;
import dev.sleet.segment.internal.store.NumberRows;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.WorkerRow;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The rows of a {@link MemoryStore}, guarded by its lock. */
final class MemoryTables implements Tables {
    private final InstantSource clock;
    private final Journal journal;
    private final MemoryCounters counters;
    private final MemoryNumberRows numbers;
    private final MemoryGuard guard;
    private final Map<String, NamespaceRow> namespaces = new TreeMap<>();
    private final Map<String, Map<Integer, WorkerRow>> workers = new HashMap<>();

    MemoryTables(InstantSource clock, Journal journal, boolean guarded) {
        this.clock = clock;
        this.journal = journal;
        this.counters = new MemoryCounters(journal);
        this.numbers = new MemoryNumberRows(journal);
        this.guard = new MemoryGuard(clock, journal, counters, guarded);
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
    public boolean mayUpdate(String table) {
        return true;
    }

    @Override
    public Counters counters(CounterTable table) {
        if (table != CounterTable.ID_SEGMENT) {
            throw new SetupException("An in-memory database has no " + table.tableName() + ". Turn leafAlloc off.");
        }
        return counters;
    }

    @Override
    public NumberRows numbers() {
        return numbers;
    }

    @Override
    public KeyIndex keyIndex() {
        return counters;
    }

    @Override
    public MemoryGuard guard() {
        return guard;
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
        if (!namespaces.containsKey(row.name())) {
            journal.put(namespaces, row.name(), row);
        }
    }

    @Override
    public void holdWorkers(String namespace, long untilMillis) {
        namespace(namespace)
                .filter(row -> row.heldUntilMillis() < untilMillis)
                .ifPresent(row ->
                        journal.put(namespaces, namespace, new NamespaceRow(namespace, row.layout(), untilMillis)));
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
        return writeWorker(namespace, null, row);
    }

    @Override
    public boolean replaceWorker(String namespace, WorkerRow read, WorkerRow next) {
        return writeWorker(namespace, read, next);
    }

    @Override
    public RuntimeException conflict(String table) {
        return new IllegalStateException(
                "A row of " + table + " changed in a store that runs one transaction at a time");
    }

    private boolean writeWorker(String namespace, @Nullable WorkerRow read, WorkerRow next) {
        Map<Integer, WorkerRow> rows = workersOf(namespace);
        boolean unchanged = Objects.equals(read, rows.get(next.workerId()));
        if (unchanged) {
            journal.put(rows, next.workerId(), next);
        }
        return unchanged;
    }

    private Map<Integer, WorkerRow> workersOf(String namespace) {
        return workers.computeIfAbsent(namespace, name -> new TreeMap<>());
    }
}
