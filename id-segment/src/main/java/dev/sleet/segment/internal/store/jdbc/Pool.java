package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.segment.internal.store.jdbc.dialect.Limits;
import java.sql.Connection;
import java.sql.SQLException;

/** A source of connections: Sleet's own pool, or the application's. */
sealed interface Pool permits OwnPool, ApplicationPool {

    Connection connection() throws SQLException;

    /** Returns a connection without waiting for other work, if that can be done. */
    default Connection urgentConnection(boolean distrustOpenOnes) throws SQLException {
        return connection();
    }

    /** Gives the connection these limits and the commit mode that its dialect needs, until it goes back. */
    void prepare(BorrowedConnection borrowed, Limits limits) throws SQLException;

    /** Returns whether several statements can be sent as one. Some wrappers refuse that, as a sign of injection. */
    boolean joinsStatements();

    /** Hears of an outage, after which the open connections may lead to the wrong server. */
    default void afterOutage() {}

    /** Hears of an {@link Error}, which may have struck inside the pool. This must allocate nothing. */
    default void afterError() {}

    /** Closes the connections. A later request opens new ones. */
    default void disconnect() {}

    default void close() {}
}
