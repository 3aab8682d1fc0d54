package dev.sleet.testkit;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A database that belongs to one test. {@link Engine#create()} makes one. */
public sealed interface TestDatabase extends AutoCloseable permits ServerDatabase, SqliteDatabase {
    Engine engine();

    /** Returns the database's name on its server, or the path of an SQLite file. */
    String name();

    String url();

    /** Returns the URL with further driver parameters, such as {@code "a=1&b=2"}. */
    default String urlWith(String parameters) {
        return url() + (url().contains("?") ? "&" : "?") + parameters;
    }

    /** Returns an account that may do anything, which includes creating other accounts. */
    String user();

    String password();

    /** Starts a relay to this database's server, which the caller closes. SQLite has no server. */
    Relay relay();

    /** Returns a URL that reaches this database through the relay, in plain text that the relay can read. */
    String urlThrough(Relay relay);

    /** Opens a direct connection, which the caller closes. */
    Connection connect() throws SQLException;

    /** Runs one statement on a connection of its own, and returns the number of rows that it changed. */
    default int execute(String sql, @Nullable Object... arguments) {
        try (Connection connection = connect();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, arguments);
            return statement.execute() ? 0 : statement.getUpdateCount();
        } catch (SQLException e) {
            throw new IllegalStateException("Statement failed: " + sql, e);
        }
    }

    /** Returns the first column of a query's first row. No row, or a null, is an error. */
    default long queryLong(String sql, @Nullable Object... arguments) {
        try (Connection connection = connect();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, arguments);
            try (ResultSet rows = statement.executeQuery()) {
                if (!rows.next() || rows.getObject(1) == null) {
                    throw new IllegalStateException("Query found no value: " + sql);
                }
                return rows.getLong(1);
            }
        } catch (SQLException e) {
            throw new IllegalStateException("Query failed: " + sql, e);
        }
    }

    /** Deletes the database, even if connections to it are still open. */
    @Override
    void close();

    private static void bind(PreparedStatement statement, @Nullable Object[] arguments) throws SQLException {
        for (int i = 0; i < arguments.length; i++) {
            statement.setObject(i + 1, arguments[i]);
        }
    }
}
