package dev.sleet.segment.internal.store.memory;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.LongSupplier;

/** Remembers how to undo the writes to a store in memory, for a rollback or a failover that loses commits. */
final class Journal {
    private final LongSupplier trueMillis;
    private final long keepMillis;
    private final Deque<Entry> entries = new ArrayDeque<>();
    private int uncommitted;

    private record Entry(long writtenAtMillis, Runnable undo) {}

    /** @param keep for how long a commit can still be undone */
    Journal(LongSupplier trueMillis, Duration keep) {
        this.trueMillis = trueMillis;
        this.keepMillis = keep.toMillis();
    }

    <K, V> void put(Map<K, V> rows, K key, V row) {
        V before = rows.put(key, row);
        record(before == null ? () -> rows.remove(key) : () -> rows.put(key, before));
    }

    void record(Runnable undo) {
        entries.addLast(new Entry(trueMillis.getAsLong(), undo));
        uncommitted++;
    }

    void commit() {
        uncommitted = 0;
        long oldest = trueMillis.getAsLong() - keepMillis;
        while (!entries.isEmpty() && entries.getFirst().writtenAtMillis() <= oldest) {
            entries.removeFirst();
        }
    }

    void rollBack() {
        for (; uncommitted > 0; uncommitted--) {
            entries.removeLast().undo().run();
        }
    }

    /** Undoes the commits of the last span of time, and returns how many writes that was. */
    int lose(Duration lost) {
        long lastKept = trueMillis.getAsLong() - lost.toMillis();
        int writes = 0;
        for (; !entries.isEmpty() && entries.getLast().writtenAtMillis() > lastKept; writes++) {
            entries.removeLast().undo().run();
        }
        return writes;
    }
}
