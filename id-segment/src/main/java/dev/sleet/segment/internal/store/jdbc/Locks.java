package dev.sleet.segment.internal.store.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Works out which lock a statement waited for. Servers give one error for all, and show locks only to their admins. */
final class Locks {
    private static final Pattern TABLE = Pattern.compile("\\b(id_[a-z]+|leaf_alloc)\\b");
    private static final Pattern TABLE_READ_FOR_UPDATE = Pattern.compile("FROM (\\w+) WHERE .* FOR UPDATE");

    private Locks() {}

    /** Returns an error that names the lock, or the given one if that cannot be told. Call it after the rollback. */
    static SQLException name(SQLException timeout, String failedSql, Loan loan) {
        boolean mySql = loan.dialect() == Dialect.MYSQL;
        if (mySql && failedSql.equals(Session.COMMIT)) {
            String lock = "a backup's lock on all commits, such as FLUSH TABLES WITH READ LOCK";
            return new Diagnosis(Fault.LOCKED, lock, timeout);
        }
        for (String table : tablesIn(failedSql)) {
            if (isLocked(loan.connection(), mySql, table)) {
                String takers = mySql
                        ? "a backup's FLUSH TABLES WITH READ LOCK, LOCK TABLES or DDL"
                        : "LOCK TABLE, VACUUM FULL or DDL";
                return new Diagnosis(Fault.LOCKED, "a lock on the table " + table + ", from " + takers, timeout);
            }
        }
        return tablesIn(failedSql).stream()
                .findFirst()
                .<SQLException>map(table -> new Diagnosis(Fault.LOCKED, "a lock on a row of " + table, timeout))
                .orElse(timeout);
    }

    /** Returns the statement's tables, beginning with the one whose rows it locks. */
    private static List<String> tablesIn(String sql) {
        return Stream.of(TABLE_READ_FOR_UPDATE, TABLE)
                .flatMap(pattern -> pattern.matcher(sql).results())
                .map(found -> found.group(1))
                .distinct()
                .toList();
    }

    /** Asks for the locks that a write needs on the table, and for none on its rows. */
    private static boolean isLocked(Connection connection, boolean mySql, String table) {
        try (Session.Undo rollBack = connection::rollback;
                Statement statement = connection.createStatement()) {
            statement.execute(
                    mySql
                            ? "SELECT 1 FROM " + table + " WHERE 1 = 0 FOR UPDATE"
                            : "LOCK TABLE " + table + " IN ROW EXCLUSIVE MODE NOWAIT");
            return false;
        } catch (SQLException e) {
            return Fault.of(e) == Fault.LOCKED;
        }
    }
}
