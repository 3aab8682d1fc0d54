package dev.sleet.segment.internal.ledger;

import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.KeyRequest;
import dev.sleet.segment.internal.grant.Overrides;
import dev.sleet.segment.internal.grant.StepRule;
import dev.sleet.segment.internal.grant.Terms;
import dev.sleet.segment.internal.store.WorkerRow;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that this process has been granted on one database, which it reports after a restart or a failover. It is kept
 * apart from the buffers, so that it outlives an eviction and a generator that has been closed.
 */
final class Holdings {
    private static final long LEAST_CAPACITY = 100_000;

    /** By the name of its ceiling. The counter that has gone longest without a grant or a poll is forgotten first. */
    private final Map<String, Counter> counters = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);

    private final Map<String, Namespace> namespaces = new TreeMap<>();

    /** How many counters each open allocator wants remembered. */
    private final IdentityHashMap<Object, Long> room = new IdentityHashMap<>();

    private long capacity = LEAST_CAPACITY;

    /**
     * The last grant of a counter, with what it takes to create its rows again.
     *
     * @param end the first value that was not granted
     */
    record Counter(
            CounterTable table,
            String name,
            long end,
            StepRule stepRule,
            Overrides overrides,
            KeyRequest.@Nullable Series series) {}

    /**
     * What this process has been granted in a namespace.
     *
     * @param pushedLaneEnd the end of its last segment if a bad clock had pushed the lane, and otherwise 0. It counts only
     *     in a report, as an operator may put such a lane back while the process runs
     * @param leases the last lease of each worker ID that this process has held, released or not
     */
    record Namespace(Terms terms, long laneEnd, long pushedLaneEnd, Map<Integer, WorkerRow> leases) {}

    synchronized void makeRoom(Object allocator, long keys) {
        room.put(allocator, keys);
        capacity = Math.max(
                capacity, room.values().stream().mapToLong(Long::longValue).sum());
    }

    /** Lets a later allocator have this one's room. Its grants stay until that is needed. */
    synchronized void giveUpRoom(Object allocator) {
        room.remove(allocator);
    }

    /** Call this before reading the rows, or a grant that commits in between would look like a loss. */
    synchronized Map<String, Counter> counters(CounterTable table, List<String> names) {
        Map<String, Counter> found = new HashMap<>();
        for (String name : names) {
            Counter held = counters.get(Ceilings.rowName(table, name));
            if (held != null) {
                found.put(name, held);
            }
        }
        return found;
    }

    synchronized List<Counter> allCounters() {
        return List.copyOf(counters.values());
    }

    synchronized Namespace namespace(Terms terms) {
        return namespaces.getOrDefault(terms.namespace(), new Namespace(terms, 0, 0, Map.of()));
    }

    synchronized List<Namespace> allNamespaces() {
        return List.copyOf(namespaces.values());
    }

    synchronized void add(Counter granted) {
        counters.merge(
                Ceilings.rowName(granted.table(), granted.name()),
                granted,
                (old, next) -> old.end() > next.end() ? old : next);
        if (counters.size() > capacity) {
            counters.remove(counters.keySet().iterator().next());
        }
    }

    synchronized void addLane(Terms terms, long end, boolean wasPushed) {
        Namespace old = namespace(terms);
        namespaces.put(
                terms.namespace(),
                wasPushed
                        ? new Namespace(terms, old.laneEnd(), end, old.leases())
                        : new Namespace(terms, Math.max(old.laneEnd(), end), 0, old.leases()));
    }

    synchronized void addLease(Terms terms, WorkerRow row) {
        Namespace old = namespace(terms);
        Map<Integer, WorkerRow> leases = new TreeMap<>(old.leases());
        leases.merge(row.workerId(), row, (held, next) -> held.fromMillis() > next.fromMillis() ? held : next);
        namespaces.put(terms.namespace(), new Namespace(terms, old.laneEnd(), old.pushedLaneEnd(), leases));
    }

    /** Shortens the token's lease before its release is sent, or a release whose reply is lost would look like a loss. */
    synchronized void release(Terms terms, String token, long lastIdMillis) {
        namespace(terms).leases().values().stream()
                .filter(row -> token.equals(row.token()))
                .forEach(row -> addLease(terms, row.releasedAt(lastIdMillis)));
    }
}
