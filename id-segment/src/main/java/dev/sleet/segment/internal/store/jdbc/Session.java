package dev.sleet.segment.internal.store.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Statements on one borrowed connection. Values are always bound, never written into the SQL. */
record Session(Connection connection, Dialect dialect) {

    /** Reads the current row. */
    @FunctionalInterface
    interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Puts a setting of the connection back. */
    @FunctionalInterface
    interface Undo extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    /** Carries an {@link SQLException} through code that knows nothing of JDBC, as far as {@link #inTransaction}. */
    static final class Failed extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final SQLException error;

        Failed(SQLException error) {
            super(error);
            this.error = error;
        }
    }

    /** Returns the work's result only once it has been committed. */
    <T> T inTransaction(Supplier<T> work) throws SQLException {
        try {
            if (dialect.locksWholeFile()) {
                execute("BEGIN IMMEDIATE");
            }
            T result = work.get();
            if (dialect.locksWholeFile()) {
                execute("COMMIT");
            } else {
                connection.commit();
            }
            return result;
        } catch (Failed e) {
            rollBack(e.error);
            throw e.error;
        } catch (SQLException | RuntimeException | Error e) {
            rollBack(e);
            throw e;
        }
    }

    private void rollBack(Throwable cause) {
        try {
            if (dialect.locksWholeFile()) {
                execute("ROLLBACK");
            } else {
                connection.rollback();
            }
        } catch (SQLException | Failed e) {
            cause.addSuppressed(e);
        }
    }

    Undo limitWaits(int seconds) throws SQLException {
        int before = connection.getNetworkTimeout();
        connection.setNetworkTimeout(Runnable::run, seconds * 1000);
        return () -> connection.setNetworkTimeout(Runnable::run, before);
    }

    void execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new Failed(e);
        }
    }

    int update(String sql, @Nullable Object... values) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values);
            return statement.executeUpdate();
        } catch (SQLException e) {
            throw new Failed(e);
        }
    }

    <T> List<T> query(String sql, Reader<T> reader, @Nullable Object... values) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values);
            try (ResultSet rows = statement.executeQuery()) {
                List<T> result = new ArrayList<>();
                while (rows.next()) {
                    result.add(reader.read(rows));
                }
                return result;
            }
        } catch (SQLException e) {
            throw new Failed(e);
        }
    }

    private static void bind(PreparedStatement statement, @Nullable Object[] values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
    }
}
