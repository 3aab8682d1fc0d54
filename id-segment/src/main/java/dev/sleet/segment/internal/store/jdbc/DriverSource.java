package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.SetupException;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections for the pool, which therefore never sees the URL or the password and cannot log them. HikariCP's own
 * adapter would also change {@code DriverManager}'s login timeout for the whole application.
 */
final class DriverSource implements DataSource {
    private final Dialect dialect;
    private final Driver driver;
    private final String url;
    private final Properties properties = new Properties();
    private final Secrets secrets;

    DriverSource(Dialect dialect, String url, @Nullable String user, @Nullable String password) {
        this.dialect = dialect;
        this.driver = load(dialect);
        this.secrets = new Secrets(url, password);
        dialect.connectionProperties().forEach(properties::setProperty);
        if (user != null) {
            properties.setProperty("user", user);
        }
        if (password != null) {
            properties.setProperty("password", password);
        }
        this.url = dialect == Dialect.POSTGRESQL ? PostgreSqlUrl.withoutPasswords(url, properties) : url;
    }

    private static Driver load(Dialect dialect) {
        try {
            return Class.forName(dialect.driverClass)
                    .asSubclass(Driver.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new SetupException(
                    "The JDBC driver " + dialect.driverClass + " is missing. Add " + dialect.artifact
                            + " to your dependencies.",
                    e);
        }
    }

    @Override
    public Connection getConnection() throws SQLException {
        try {
            Connection connection = driver.connect(url, properties);
            if (connection == null) {
                throw new SQLException("The driver cannot read the URL", "08001");
            }
            return prepare(connection);
        } catch (SQLException | RuntimeException e) {
            throw secrets.mask(e);
        }
    }

    private Connection prepare(Connection connection) throws SQLException {
        String setup = dialect.sessionSetup();
        if (setup != null) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(setup);
            } catch (SQLException e) {
                connection.close();
                throw e;
            }
        }
        return connection;
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    /** HikariCP waits this long, at close, for a connection that is still being opened. */
    @Override
    public int getLoginTimeout() {
        return Dialect.CONNECT_SECONDS + Dialect.SOCKET_SECONDS;
    }

    @Override
    public void setLoginTimeout(int seconds) {}

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter out) {}

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return false;
    }
}
