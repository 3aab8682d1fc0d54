package dev.sleet.segment.internal.store.jdbc;

import java.sql.SQLException;

/** Lends connections that have timeouts, and are in the commit mode that their dialect needs. */
sealed interface Pool permits OwnPool, BorrowedPool {

    /** Work on one connection. */
    @FunctionalInterface
    interface Work<T> {
        T run(Session session) throws SQLException;
    }

    <T> T use(Work<T> work) throws SQLException;

    void close();
}
