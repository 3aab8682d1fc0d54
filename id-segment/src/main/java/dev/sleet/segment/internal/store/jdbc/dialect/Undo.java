package dev.sleet.segment.internal.store.jdbc.dialect;

import java.sql.SQLException;

/** Puts a setting of a connection back. */
@FunctionalInterface
public interface Undo extends AutoCloseable {
    @Override
    void close() throws SQLException;
}
