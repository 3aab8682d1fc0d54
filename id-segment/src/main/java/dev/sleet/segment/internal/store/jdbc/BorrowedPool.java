package dev.sleet.segment.internal.store.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** The application's pool. Each connection goes back as it came. */
final class BorrowedPool implements Pool {
    private final DataSource source;

    BorrowedPool(DataSource source) {
        this.source = source;
    }

    @Override
    public <T> T use(Work<T> work) throws SQLException {
        try (Connection connection = borrow()) {
            Dialect dialect = Dialect.ofProduct(connection.getMetaData().getDatabaseProductName());
            Session session = new Session(connection, dialect);
            boolean autoCommit = connection.getAutoCommit();
            try (Session.Undo timeout = session.limitWaits(Dialect.SOCKET_SECONDS);
                    Session.Undo mode = () -> connection.setAutoCommit(autoCommit)) {
                connection.setAutoCommit(dialect.locksWholeFile());
                try (Session.Undo locks = limitLockWaits(session)) {
                    return work.run(session);
                }
            }
        }
    }

    private Connection borrow() throws SQLException {
        try {
            return source.getConnection();
        } catch (SQLException | RuntimeException e) {
            throw Secrets.maskQuotedUrls(e);
        }
    }

    /** Or one locked row would outlast the socket timeout, pass for a dead server, and open the breaker for all. */
    private static Session.Undo limitLockWaits(Session session) throws SQLException {
        Connection connection = session.connection();
        return switch (session.dialect()) {
            case MYSQL -> {
                String set = "SET SESSION innodb_lock_wait_timeout = ";
                long before = mySqlLockWait(connection);
                execute(connection, set + Dialect.LOCK_SECONDS);
                yield () -> execute(connection, set + before);
            }
            case POSTGRESQL -> {
                execute(connection, "SET LOCAL lock_timeout = '" + Dialect.LOCK_SECONDS + "s'");
                yield () -> {};
            }
            case SQLITE -> () -> {};
        };
    }

    private static long mySqlLockWait(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT @@SESSION.innodb_lock_wait_timeout")) {
            row.next();
            return row.getLong(1);
        }
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() {}
}
