package dev.sleet.bench.failover;

import dev.sleet.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Writes out all rows of Sleet's tables, for whoever has to explain a failed run. */
final class Rows {
    private Rows() {}

    static String of(TestDatabase database) {
        StringBuilder text = new StringBuilder();
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            for (String table : tables(connection)) {
                try (ResultSet rows = statement.executeQuery("SELECT * FROM " + table)) {
                    while (rows.next()) {
                        text.append("\n    ").append(table).append(' ').append(columns(rows));
                    }
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException("Could not read the rows of " + database.name(), e);
        }
        return text.toString();
    }

    private static List<String> tables(Connection connection) throws SQLException {
        List<String> names = new ArrayList<>();
        try (ResultSet tables =
                connection.getMetaData().getTables(connection.getCatalog(), null, "id%", new String[] {"TABLE"})) {
            while (tables.next()) {
                names.add(tables.getString("TABLE_NAME"));
            }
        }
        return names;
    }

    private static List<String> columns(ResultSet row) throws SQLException {
        ResultSetMetaData shape = row.getMetaData();
        List<String> columns = new ArrayList<>();
        for (int column = 1; column <= shape.getColumnCount(); column++) {
            if (row.getString(column) != null) {
                columns.add(shape.getColumnName(column) + "=" + row.getString(column));
            }
        }
        return columns;
    }
}
