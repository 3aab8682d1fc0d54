package dev.sleet.segment.internal.store.jdbc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/**
 * Updates many rows in one statement, each only if it still has the values that were read. The rows' locks make that
 * comparison redundant, except on a table or through a proxy that ignores locks, where it turns a duplicate into a retry.
 */
final class RowUpdate {
    private final String table;
    private final String nameColumn;
    private final List<String> columns;
    private final List<Row> rows = new ArrayList<>();

    private record Row(String name, List<Object> read, List<Object> next) {}

    RowUpdate(String table, String nameColumn, List<String> columns) {
        this.table = table;
        this.nameColumn = nameColumn;
        this.columns = columns;
    }

    /** Adds a row, with one value for each column. One that would not change is left out. */
    void add(String name, List<Object> read, List<Object> next) {
        if (!read.equals(next)) {
            rows.add(new Row(name, read, next));
        }
    }

    void run(Session session) {
        if (rows.isEmpty()) {
            return;
        }
        String byName = " = CASE " + nameColumn + " WHEN ? THEN ?".repeat(rows.size()) + " END";
        List<String> terms = columns.stream().map(column -> column + byName).toList();
        String sql = "UPDATE " + table + " SET " + String.join(", ", terms) + " WHERE " + nameColumn + " IN "
                + CounterSql.places(rows.size()) + " AND " + String.join(" AND ", terms);
        List<Object> values = valuesByName(Row::next);
        rows.forEach(row -> values.add(row.name()));
        values.addAll(valuesByName(Row::read));
        if (session.update(sql, values.toArray()) != rows.size()) {
            throw CounterSql.conflict(table);
        }
    }

    private List<Object> valuesByName(Function<Row, List<Object>> side) {
        List<Object> values = new ArrayList<>();
        for (int column = 0; column < columns.size(); column++) {
            for (Row row : rows) {
                Collections.addAll(values, row.name(), side.apply(row).get(column));
            }
        }
        return values;
    }
}
