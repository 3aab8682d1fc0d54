package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.IdException.Reason;
import dev.sleet.core.SetupException;
import dev.sleet.segment.internal.store.jdbc.dialect.Dialect;
import dev.sleet.segment.internal.store.jdbc.dialect.Fault;
import dev.sleet.segment.internal.store.jdbc.dialect.GaplessSql;
import dev.sleet.segment.internal.store.jdbc.dialect.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The table {@code id_gapless}, on a connection of the application's. {@code sql/gapless} describes its rows. */
public final class GaplessTable {
    private final Connection connection;
    private final Dialect dialect;

    /** A counter's value, and every template that its series has had. */
    public record Taken(long value, List<String> templates) {}

    public GaplessTable(Connection connection) throws SQLException {
        this.connection = connection;
        this.dialect = Dialect.of(connection);
    }

    /** Runs the script and commits. It is safe to run again, and concurrently. */
    public void create() throws SQLException {
        boolean autoCommit = connection.getAutoCommit();
        connection.setAutoCommit(false);
        try {
            Sql sql = Sql.on(connection);
            dialect.lockSchema(sql);
            for (String statement : Migrations.statementsOf(Migrations.read("gapless", dialect.id() + ".sql"))) {
                // Inserting the lock rows again would wait for every transaction that holds a number.
                if (!statement.startsWith("INSERT") || !hasLockRows(sql)) {
                    sql.run(statement);
                }
            }
            connection.commit();
        } finally {
            connection.setAutoCommit(autoCommit);
        }
    }

    /** Waits for the series' turn, and takes the row's next value. A missing row starts at {@code firstValue}. */
    public Taken take(String key, String row, long firstValue) throws SQLException {
        GaplessSql sql = dialect.gapless();
        try {
            if (sql.read() == null) {
                return read(sql.take(), key, row, firstValue + 1);
            }
            update(sql.take(), "@" + Math.floorMod(key.hashCode(), sql.lockRows()), key, row, firstValue + 1);
            return read(sql.read(), key, row);
        } catch (SQLException e) {
            if (Fault.of(e) != Fault.SCHEMA) {
                throw e;
            }
            throw new SetupException(
                    Reason.SCHEMA_MISSING,
                    "The table id_gapless is missing from this connection's database.",
                    "Call GaplessNumbers.createTable(connection), or run sql/gapless/" + dialect.id() + ".sql there.",
                    e);
        }
    }

    /** Undoes {@link #take}, for a caller that may go on to commit. */
    public void giveBack(String row) throws SQLException {
        update("UPDATE id_gapless SET next_value = next_value - 1 WHERE name = ?", row);
    }

    public void addTemplate(String key, List<String> earlier, String template) throws SQLException {
        String lines = Stream.concat(earlier.stream(), Stream.of(template))
                .map(StoredText::encode)
                .collect(Collectors.joining("\n"));
        update("UPDATE id_gapless SET templates = ? WHERE name = ?", lines, key);
    }

    private boolean hasLockRows(Sql sql) throws SQLException {
        String count = sql.column("SELECT COUNT(*) FROM id_gapless WHERE name LIKE '@%'")
                .get(0);
        return Integer.parseInt(count) == dialect.gapless().lockRows();
    }

    /** Reads the series' row and the counter's, which come in either order. */
    private Taken read(String sql, Object... values) throws SQLException {
        long nextValue = 0;
        List<String> templates = List.of();
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            Session.bind(statement, values);
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    nextValue = Math.max(nextValue, rows.getLong(1));
                    String lines = rows.getString(2);
                    if (lines != null) {
                        templates = lines.lines().map(StoredText::decode).toList();
                    }
                }
            }
        }
        return new Taken(nextValue - 1, templates);
    }

    private void update(String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            Session.bind(statement, values);
            statement.executeUpdate();
        }
    }
}
