package dev.sleet.segment.internal.store.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** The application's pool. Each connection goes back as it came. */
final class BorrowedPool implements Pool {
    private final DataSource source;

    BorrowedPool(DataSource source) {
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
    public void prepare(Loan loan, Limits limits) throws SQLException {
        Connection connection = loan.connection();
        loan.undoAtEnd(loan.limitReplies(limits.replySeconds()));
        boolean autoCommit = connection.getAutoCommit();
        loan.undoAtEnd(() -> connection.setAutoCommit(autoCommit));
        // Before the settings: with auto-commit off, proxies keep a client on one server session.
        connection.setAutoCommit(loan.dialect().locksWholeFile());
        if (loan.dialect() == Dialect.MYSQL) {
            loan.undoAtEnd(MySqlSettings.apply(connection, limits));
        }
    }

    @Override
    public boolean joinsStatements() {
        return false;
    }
}
