package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.segment.internal.store.CounterRow;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The statements that {@code id_segment} and {@code leaf_alloc} have in common, for many rows at once. */
record CounterSql(String table, String nameColumn, String valueColumn) {
    /** Returns {@code (?, ?, ...)} with this many places. */
    static String places(int count) {
        return "(" + String.join(", ", Collections.nCopies(count, "?")) + ")";
    }

    /** Returns the error of a write that found another value than was read. The transaction is then retried. */
    static Session.Failed conflict(String table) {
        return new Session.Failed(new SQLException(
                "A row of " + table
                        + " changed after it was read. If this lasts, a proxy is sending reads to a replica",
                "40001"));
    }

    /** The collation may ignore case or trailing space, but two spellings of a key would make two buffers. */
    static Map<String, CounterRow> exactly(List<String> names, List<CounterRow> rows) {
        Set<String> wanted = Set.copyOf(names);
        return rows.stream()
                .filter(row -> wanted.contains(row.name()))
                .collect(Collectors.toMap(CounterRow::name, row -> row));
    }

    String select(String columns, int names) {
        return "SELECT " + columns + " FROM " + table + " WHERE " + nameColumn + " IN " + places(names);
    }

    /**
     * Compares each value that was read. The rows' locks make that redundant, except on a table or through a proxy that
     * ignores locks, where it turns a duplicate into a retry.
     */
    void advance(Session session, Map<CounterRow, Long> nextValues) {
        List<Object> names = new ArrayList<>();
        List<Object> before = new ArrayList<>();
        List<Object> after = new ArrayList<>();
        nextValues.forEach((row, next) -> {
            if (next != row.next()) {
                names.add(row.name());
                Collections.addAll(before, row.name(), row.next());
                Collections.addAll(after, row.name(), next);
            }
        });
        if (names.isEmpty()) {
            return;
        }
        String byName = "CASE " + nameColumn + " WHEN ? THEN ?".repeat(names.size()) + " END";
        String sql = "UPDATE %s SET %s = %s WHERE %s IN %s AND %s = %s"
                .formatted(table, valueColumn, byName, nameColumn, places(names.size()), valueColumn, byName);
        Object[] values = Stream.of(after, names, before).flatMap(List::stream).toArray();
        if (session.update(sql, values) != names.size()) {
            throw conflict(table);
        }
    }
}
