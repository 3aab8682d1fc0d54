package dev.sleet.segment.internal.store.memory;

import dev.sleet.segment.internal.store.NumberRow;
import dev.sleet.segment.internal.store.NumberRows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The forms of numbers in a {@link MemoryStore}. */
final class MemoryNumberRows implements NumberRows {
    private final Journal journal;
    private final Map<String, Map<Integer, NumberRow>> byKey = new HashMap<>();

    MemoryNumberRows(Journal journal) {
        this.journal = journal;
    }

    @Override
    public List<NumberRow> read(List<String> keys) {
        return keys.stream()
                .flatMap(key -> byKey.getOrDefault(key, Map.of()).values().stream())
                .toList();
    }

    @Override
    public boolean insert(NumberRow row) {
        Map<Integer, NumberRow> rows = byKey.computeIfAbsent(row.key(), unused -> new TreeMap<>());
        if (rows.containsKey(row.ordinal())) {
            return false;
        }
        journal.put(rows, row.ordinal(), row);
        return true;
    }
}
