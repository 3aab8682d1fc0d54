package dev.sleet.segment.internal.store.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Works out which lock a statement waited for. Servers give one error for all, and show locks only to their admins. */
final class Locks {
    private static final Pattern TABLE = Pattern.compile("\\b(id_[a-z]+|leaf_alloc)\\b");

    private Locks() {}

    /** Returns an error that names the lock, or the given one if that cannot be told. Call it after the rollback. */
    static SQLException name(SQLException timeout, String failedSql, Loan loan) {
        boolean mySql = loan.dialect() == Dialect.MYSQL;
        if (mySql && failedSql.equals(Session.COMMIT)) {
            String lock = "a backup's lock on all commits, such as FLUSH TABLES WITH READ LOCK";
            return new Diagnosis(Fault.LOCKED, lock, timeout);
        }
        Matcher named = TABLE.matcher(failedSql);
        if (!named.find()) {
            return timeout;
        }
        String table = named.group();
        try {
            lockNoRow(loan.connection(), mySql, table);
            return new Diagnosis(Fault.LOCKED, "a lock on a row of " + table, timeout);
        } catch (SQLException e) {
            String takers = mySql
                    ? "a backup's FLUSH TABLES WITH READ LOCK, LOCK TABLES or DDL"
                    : "LOCK TABLE, VACUUM FULL or DDL";
            return Fault.of(e) == Fault.LOCKED
                    ? new Diagnosis(Fault.LOCKED, "a lock on the table " + table + ", from " + takers, timeout)
                    : timeout;
        }
    }

    /** Takes the locks that a write needs on the table, and none on its rows. */
    private static void lockNoRow(Connection connection, boolean mySql, String table) throws SQLException {
        try (Session.Undo rollBack = connection::rollback;
                Statement statement = connection.createStatement()) {
            statement.execute(
                    mySql
                            ? "SELECT 1 FROM " + table + " WHERE 1 = 0 FOR UPDATE"
                            : "LOCK TABLE " + table + " IN ROW EXCLUSIVE MODE NOWAIT");
        }
    }
}
