package dev.sleet.segment.internal.store.jdbc.dialect;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Runs a dialect's own statements, which take no values and whose results are read as text. */
@FunctionalInterface
public interface Sql {
    /** Runs a statement, and returns its rows if it has any. A null is read as the empty text. */
    List<List<String>> run(String statement) throws SQLException;

    /** Returns the first column of each row. */
    default List<String> column(String query) throws SQLException {
        return run(query).stream().map(row -> row.get(0)).toList();
    }

    /** Returns the second column of each row, by the first. */
    default Map<String, String> pairs(String query) throws SQLException {
        Map<String, String> pairs = new TreeMap<>();
        run(query).forEach(row -> pairs.put(row.get(0), row.get(1)));
        return pairs;
    }

    static Sql on(Connection connection) {
        return text -> {
            try (Statement statement = connection.createStatement()) {
                statement.execute(text);
                return rowsOf(statement);
            }
        };
    }

    /** Returns the rows of a statement that has run. */
    static List<List<String>> rowsOf(Statement statement) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (ResultSet result = statement.getResultSet()) {
            while (result != null && result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(Objects.requireNonNullElse(result.getString(column), ""));
                }
                rows.add(row);
            }
        }
        return rows;
    }
}
