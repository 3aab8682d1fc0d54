package dev.sleet.segment.internal.store.memory;

import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.grant.Overrides;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.KeyIndex;
import dev.sleet.segment.internal.store.Locking;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The counters of a {@link MemoryStore}, guarded by its lock. */
final class MemoryCounters implements Counters, KeyIndex {
    private final Journal journal;
    private final NavigableMap<String, CounterRow> rows = new TreeMap<>();

    MemoryCounters(Journal journal) {
        this.journal = journal;
    }

    /** Returns those of the named rows that exist. */
    static <T> Map<String, T> select(Map<String, T> rows, List<String> names) {
        Map<String, T> found = new HashMap<>();
        for (String name : names) {
            T row = rows.get(name);
            if (row != null) {
                found.put(name, row);
            }
        }
        return found;
    }

    @Override
    public void check() {}

    @Override
    public List<CounterRow> all() {
        return List.copyOf(rows.values());
    }

    @Override
    public Map<String, CounterRow> read(List<String> names) {
        return select(rows, names);
    }

    @Override
    public Map<String, CounterRow> lock(List<String> names, Locking locking) {
        return read(names);
    }

    /** Nobody can insert a row by hand here. */
    @Override
    public Optional<CounterRow> twinOf(String key) {
        return Optional.empty();
    }

    @Override
    public boolean insert(String name, long next) {
        boolean absent = !rows.containsKey(name);
        if (absent) {
            journal.put(rows, name, new CounterRow(name, next, Overrides.NONE));
        }
        return absent;
    }

    @Override
    public void advance(Map<CounterRow, Long> nextValues) {
        nextValues.forEach((read, next) -> update(read, row -> new CounterRow(row.name(), next, row.overrides())));
    }

    @Override
    public void override(CounterRow locked, Overrides overrides) {
        update(locked, row -> new CounterRow(row.name(), row.next(), overrides));
    }

    @Override
    public List<CounterRow> page(String containing, String after, int limit) {
        return listed(rows.tailMap(after, false), containing).limit(limit).toList();
    }

    @Override
    public long count(String containing) {
        return listed(rows, containing).count();
    }

    @Override
    public List<CounterRow> nearlyUsedUp(int limit) {
        return listed(rows, "")
                .filter(row -> !Names.isNumberSettings(row.name()))
                .filter(row -> row.maxValue() - row.next() < row.next() / USED_FOR_EACH_LEFT)
                .sorted(Comparator.comparingLong(row -> row.maxValue() - row.next()))
                .limit(limit)
                .toList();
    }

    @Override
    public List<CounterRow> boundedNumbers() {
        return listed(rows, "")
                .filter(row -> Names.isNumberSettings(row.name()))
                .toList();
    }

    @Override
    public List<CounterRow> periodsOf(String key, int limit) {
        return rows
                .subMap(Names.settingsOfNumber(key), false, Names.afterPeriodsOf(key), false)
                .descendingMap()
                .values()
                .stream()
                .limit(limit)
                .toList();
    }

    private static Stream<CounterRow> listed(Map<String, CounterRow> among, String containing) {
        return among.values().stream()
                .filter(row -> !Names.isLane(row.name()) && !Names.isPeriod(row.name()))
                .filter(row -> row.name().contains(containing));
    }

    private void update(CounterRow read, UnaryOperator<CounterRow> change) {
        journal.put(rows, read.name(), change.apply(Objects.requireNonNull(rows.get(read.name()))));
    }
}
