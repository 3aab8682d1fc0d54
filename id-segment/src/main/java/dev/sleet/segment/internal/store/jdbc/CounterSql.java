package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.segment.internal.store.CounterRow;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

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

    void advance(Session session, Map<CounterRow, Long> nextValues) {
        RowUpdate update = new RowUpdate(table, nameColumn, List.of(valueColumn));
        nextValues.forEach((row, next) -> update.add(row.name(), List.of(row.next()), List.of(next)));
        update.run(session);
    }
}
