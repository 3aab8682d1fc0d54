package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.segment.internal.store.jdbc.dialect.Diagnosis;
import dev.sleet.segment.internal.store.jdbc.dialect.Dialect;
import dev.sleet.segment.internal.store.jdbc.dialect.Fault;
import dev.sleet.segment.internal.store.jdbc.dialect.Sql;
import dev.sleet.segment.internal.store.jdbc.dialect.Undo;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Works out which lock a statement waited for. Servers give one error for all, and show locks only to their admins. */
final class Locks {
    private static final Pattern TABLE = Pattern.compile("\\b(id_[a-z]+|leaf_alloc)\\b");
    private static final Pattern TABLE_READ_FOR_UPDATE = Pattern.compile("FROM (\\w+) WHERE .* FOR UPDATE");

    private Locks() {}

    /** Returns an error that names the lock, or the given one if that cannot be told. Call it after the rollback. */
    static SQLException name(SQLException timeout, String failedSql, BorrowedConnection borrowed) {
        Optional<String> onCommits = borrowed.dialect().lockOnCommits();
        if (failedSql.equals(Session.COMMIT) && onCommits.isPresent()) {
            return new Diagnosis(Fault.LOCKED, onCommits.get(), timeout);
        }
        for (String table : tablesIn(failedSql)) {
            Optional<Dialect.TableLockTest> test = borrowed.dialect().tableLockTest(table);
            if (test.isPresent()
                    && waitsForLock(borrowed.connection(), test.get().statement())) {
                String lock =
                        "a lock on the table " + table + ", from " + test.get().usualCauses();
                return new Diagnosis(Fault.LOCKED, lock, timeout);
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

    private static boolean waitsForLock(Connection connection, String statement) {
        try (Undo rollBack = connection::rollback) {
            Sql.on(connection).run(statement);
            return false;
        } catch (SQLException e) {
            return Fault.of(e) == Fault.LOCKED;
        }
    }
}
