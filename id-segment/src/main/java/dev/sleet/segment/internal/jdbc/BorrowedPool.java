package dev.sleet.segment.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** The application's pool. Each connection goes back as it came, so no session variable is set on it. */
final class BorrowedPool implements Pool {
    private final DataSource source;

    BorrowedPool(DataSource source) {
        this.source = source;
    }

    @Override
    public <T> T use(Work<T> work) throws SQLException {
        try (Connection connection = source.getConnection()) {
            Dialect dialect = Dialect.ofProduct(connection.getMetaData().getDatabaseProductName());
            Session session = new Session(connection, dialect);
            boolean autoCommit = connection.getAutoCommit();
            try (Session.Undo timeout = session.limitWaits(Dialect.SOCKET_SECONDS);
                    Session.Undo mode = () -> connection.setAutoCommit(autoCommit)) {
                connection.setAutoCommit(dialect.locksWholeFile());
                return work.run(session);
            }
        }
    }

    @Override
    public void close() {}
}
