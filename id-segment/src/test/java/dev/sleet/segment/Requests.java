package dev.sleet.segment;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sleet.core.IdException;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Function;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Single transactions, for tests of the connection layer, which an allocator's own retries would blur. */
final class Requests {
    private Requests() {}

    static <T> T run(IdDatabase db, Function<Tables, T> work) {
        var transactions = Backend.of(db).transactions();
        return transactions.await(transactions.start(Store.Queue.KEYS, work), Draws.PATIENCE);
    }

    /** Writes one row, and returns whether it was new. */
    static boolean insertKey(IdDatabase db, String key) {
        return run(db, tables -> tables.counters(CounterTable.ID_SEGMENT).insert(key, 1));
    }

    /** Reads one row under its lock, and returns whether it exists. */
    static boolean lockKey(IdDatabase db, String key) {
        return run(
                db, tables -> tables.counters(CounterTable.ID_SEGMENT).lock(key).isPresent());
    }

    /** Returns how the request failed, or null if it did not. */
    static IdException failureOf(ThrowingCallable request) {
        return catchThrowableOfType(IdException.class, request);
    }

    /** Runs a statement on an open connection, and returns the last column of its first row if it has one. */
    static String ask(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return "";
            }
            ResultSet rows = statement.getResultSet();
            return rows.next() ? rows.getString(rows.getMetaData().getColumnCount()) : "";
        }
    }
}
