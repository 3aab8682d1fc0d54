package dev.sleet.segment.internal.store.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * Asks a server whether it is read-only. PostgreSQL refuses writes by itself, but MySQL and MariaDB let a privileged
 * account write to a replica, which would then grant the same values as its primary.
 */
final class ReadOnlyCheck {
    private ReadOnlyCheck() {}

    static boolean isReadOnly(Connection connection) throws SQLException {
        String query = Dialect.of(connection) == Dialect.MYSQL ? "SELECT @@read_only" : "SHOW transaction_read_only";
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            return !(row.next() && isOff(row.getString(1)));
        }
    }

    /** Servers give this setting as a number or as a word. */
    static boolean isOff(@Nullable String setting) {
        return "0".equals(setting) || "off".equalsIgnoreCase(setting);
    }
}
