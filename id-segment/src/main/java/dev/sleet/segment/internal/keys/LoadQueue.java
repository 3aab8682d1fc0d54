package dev.sleet.segment.internal.keys;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The buffers that wait for a load. Each reason has a line of its own and an equal share of every batch, so a flood of
 * made-up keys in one line cannot starve the others. Guarded by the loader's lock.
 */
final class LoadQueue {
    /** With their waiting calls, this many keys take about 15 MB, and the database answers for them within a second. */
    static final int MOST_NEW_KEYS = 10_000;

    /** Why a buffer wants a segment. Only the lines that callers can fill with made-up names need a limit. */
    enum Reason {
        /** The counter is known to exist, so {@code maxKeys} bounds this line. */
        REFILL(Integer.MAX_VALUE),
        /** The application has listed the key in a call of {@code warm}. */
        WARMING(Integer.MAX_VALUE),
        /** A thread is blocked on the key's first segment. */
        BLOCKING_CALL(MOST_NEW_KEYS),
        /** A future waits for the key's first segment. */
        ASYNC_CALL(MOST_NEW_KEYS);

        private final int longestLine;

        Reason(int longestLine) {
            this.longestLine = longestLine;
        }
    }

    private final Map<Reason, Set<KeyBuffer>> lines = new EnumMap<>(Reason.class);

    /** Returns false if the line is full. A buffer that is in it already keeps its place. */
    boolean offer(KeyBuffer buffer, Reason reason) {
        Set<KeyBuffer> line = lines.computeIfAbsent(reason, unused -> new LinkedHashSet<>());
        if (line.size() < reason.longestLine) {
            line.add(buffer);
        }
        return line.contains(buffer);
    }

    boolean isEmpty() {
        return lines.values().stream().allMatch(Set::isEmpty);
    }

    /** Removes up to {@code size} buffers from the heads of the lines, and returns them in order of name. */
    List<KeyBuffer> takeBatch(int size) {
        List<Iterator<KeyBuffer>> heads = new ArrayList<>();
        lines.values().forEach(line -> heads.add(line.iterator()));
        SortedMap<String, KeyBuffer> batch = new TreeMap<>();
        for (int turn = 0; batch.size() < size && !heads.isEmpty(); turn++) {
            Iterator<KeyBuffer> head = heads.get(turn % heads.size());
            if (!head.hasNext()) {
                heads.remove(head);
                continue;
            }
            // A second buffer for the same row stays for the next batch.
            KeyBuffer buffer = head.next();
            if (buffer.isSealed() || batch.putIfAbsent(buffer.row(), buffer) == null) {
                head.remove();
            }
        }
        return List.copyOf(batch.values());
    }
}
