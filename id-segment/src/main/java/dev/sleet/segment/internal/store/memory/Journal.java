package dev.sleet.segment.internal.store.memory;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * Remembers the writes to a store in memory, so that it can go back: at a rollback, or at a failover that loses commits.
 * The state of an earlier primary can be reached too, by undoing the writes since the two parted and doing that
 * primary's again.
 */
@SuppressWarnings("ReferenceEquality") // A write is known by its identity.
public final class Journal {
    private final LongSupplier trueMillis;
    private final long keepMillis;

    /** The writes that led to the present state, the oldest first. */
    private final Deque<Write> history = new ArrayDeque<>();

    private int uncommitted;

    private record Write(long atMillis, Runnable undo, Runnable redo) {}

    /** The state of the store at one time. */
    public static final class State {
        private final List<Write> writes;

        private State(List<Write> writes) {
            this.writes = writes;
        }
    }

    /** @param keep for how long a commit can still be undone */
    Journal(LongSupplier trueMillis, Duration keep) {
        this.trueMillis = trueMillis;
        this.keepMillis = keep.toMillis();
    }

    <K, V> void put(Map<K, V> rows, K key, V row) {
        V before = rows.put(key, row);
        Runnable undo = before == null ? () -> rows.remove(key) : () -> rows.put(key, before);
        history.addLast(new Write(trueMillis.getAsLong(), undo, () -> rows.put(key, row)));
        uncommitted++;
    }

    void commit() {
        uncommitted = 0;
        long oldest = trueMillis.getAsLong() - keepMillis;
        while (!history.isEmpty() && history.getFirst().atMillis() <= oldest) {
            history.removeFirst();
        }
    }

    void rollBack() {
        for (; uncommitted > 0; uncommitted--) {
            history.removeLast().undo().run();
        }
    }

    /** Returns the state as it was so long ago. */
    State state(Duration ago) {
        long lastKept = trueMillis.getAsLong() - ago.toMillis();
        return new State(history.stream()
                .takeWhile(write -> write.atMillis() <= lastKept)
                .toList());
    }

    /** Goes to a state, and returns how many writes that undid. No write since that state may have been forgotten. */
    int goTo(State state) {
        int shared = 0;
        for (Write write : history) {
            if (shared == state.writes.size() || state.writes.get(shared) != write) {
                break;
            }
            shared++;
        }
        int undone = history.size() - shared;
        while (history.size() > shared) {
            history.removeLast().undo().run();
        }
        for (Write write : state.writes.subList(shared, state.writes.size())) {
            write.redo().run();
            history.addLast(write);
        }
        return undone;
    }
}
