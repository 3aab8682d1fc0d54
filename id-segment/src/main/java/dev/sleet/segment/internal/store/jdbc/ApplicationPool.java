package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.segment.internal.store.jdbc.dialect.Limits;
import dev.sleet.segment.internal.store.jdbc.dialect.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** The application's pool. Each connection goes back as it came. */
final class ApplicationPool implements Pool {
    private final DataSource source;

    ApplicationPool(DataSource source) {
        this.source = source;
    }

    @Override
    public Connection connection() throws SQLException {
        try {
            return source.getConnection();
        } catch (SQLException | RuntimeException e) {
            throw Secrets.maskQuotedUrls(e);
        }
    }

    @Override
    public void prepare(BorrowedConnection borrowed, Limits limits) throws SQLException {
        Connection connection = borrowed.connection();
        borrowed.undoAtEnd(borrowed.limitReplies(limits.replySeconds()));
        boolean autoCommit = connection.getAutoCommit();
        borrowed.undoAtEnd(() -> connection.setAutoCommit(autoCommit));
        // Before the settings: with auto-commit off, proxies keep a client on one server session.
        connection.setAutoCommit(borrowed.dialect().locksWholeFile());
        borrowed.undoAtEnd(borrowed.dialect().configureSession(Sql.on(connection), limits));
    }

    @Override
    public boolean joinsStatements() {
        return false;
    }
}
