package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.segment.internal.store.jdbc.dialect.Dialect;
import dev.sleet.segment.internal.store.jdbc.dialect.Fault;
import dev.sleet.segment.internal.store.jdbc.dialect.KnownDriver;
import dev.sleet.segment.internal.store.jdbc.dialect.Limits;
import dev.sleet.segment.internal.store.jdbc.dialect.Sql;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections for the pool, which therefore never sees the URL or the password and cannot log them. HikariCP's own
 * adapter would also change {@code DriverManager}'s login timeout for the whole application.
 */
final class DriverSource implements DataSource {
    private final Driver driver;
    private final List<String> hostUrls;
    private final Properties properties = new Properties();
    private final Secrets secrets;
    private final boolean joinsStatements;
    private volatile int lastWritableHost;
    private volatile int firstHost;

    /** @param options the application's options for the driver, which Sleet's own outrank */
    DriverSource(String url, @Nullable String user, @Nullable String password, Map<String, String> options) {
        this.secrets = new Secrets(url, password, options);
        JdbcUrl given = new JdbcUrl(url);
        Optional<KnownDriver> known = given.knownDriver();
        properties.putAll(options);
        known.ifPresent(found -> {
            options.keySet().stream().filter(found::setsOption).forEach(properties::remove);
            properties.putAll(found.options());
        });
        if (user != null) {
            properties.setProperty("user", user);
        }
        if (password != null) {
            properties.setProperty("password", password);
        }
        JdbcUrl forDriver =
                known.map(found -> given.forDriver(found, properties)).orElse(given);
        this.driver = forDriver.findDriver();
        this.hostUrls = forDriver.oneForEachHost();
        this.joinsStatements = known.filter(KnownDriver::joinsStatements)
                .map(KnownDriver::className)
                .equals(Optional.of(driver.getClass().getName()));
    }

    /** Returns how long it may take to reach a host that answers, if those before it are silent. */
    int secondsToConnect() {
        return Limits.CONNECT_SECONDS + (hostUrls.size() - 1) * Limits.ORDINARY.replySeconds();
    }

    /** Has the host that last took writes tried last, as it may have fallen silent. */
    void tryOtherHostsFirst() {
        firstHost = lastWritableHost + 1;
    }

    /** Returns whether the driver can join statements, and is used with no wrapper. */
    boolean joinsStatements() {
        return joinsStatements;
    }

    @Override
    public Connection getConnection() throws SQLException {
        return hostUrls.size() == 1 ? open(hostUrls.get(0)) : openWritableHost();
    }

    /**
     * Tries each host, beginning with the last that took writes. A driver would settle for the first that answers, even
     * if that has become a replica. If none takes writes, a read-only one still serves reads.
     */
    private Connection openWritableHost() throws SQLException {
        int first = firstHost;
        String readOnlyHost = null;
        SQLException failure = null;
        for (int tried = 0; tried < hostUrls.size(); tried++) {
            int host = (first + tried) % hostUrls.size();
            try {
                Connection connection = open(hostUrls.get(host));
                if (closeIfReadOnly(connection)) {
                    readOnlyHost = hostUrls.get(host);
                } else {
                    lastWritableHost = host;
                    firstHost = host;
                    return connection;
                }
            } catch (SQLException e) {
                failure = failure == null || saysMore(e, failure) ? e : failure;
            }
        }
        if (readOnlyHost != null) {
            return open(readOnlyHost);
        }
        throw Objects.requireNonNull(failure);
    }

    /** A refused login on one host says more than silence on another, and silence more than a refused connection. */
    private static boolean saysMore(SQLException later, SQLException earlier) {
        return Fault.of(later).isLasting() || Fault.of(earlier) == Fault.CONNECTION;
    }

    private static boolean closeIfReadOnly(Connection connection) throws SQLException {
        boolean writable = false;
        try {
            writable = Dialect.of(connection).takesWrites(Sql.on(connection));
            return !writable;
        } finally {
            if (!writable) {
                connection.close();
            }
        }
    }

    private Connection open(String url) throws SQLException {
        Connection connection = connect(url);
        try {
            BorrowedConnection.setReplyTimeout(connection, Limits.ORDINARY.replySeconds() * 1000);
            // Never undone, as the session is Sleet's own until it ends.
            Dialect.of(connection).configureSession(Sql.on(connection), Limits.ORDINARY);
            return connection;
        } catch (Throwable e) {
            connection.close();
            throw e;
        }
    }

    private Connection connect(String url) throws SQLException {
        try {
            // A copy, as some wrappers edit what they are given.
            Properties copy = new Properties();
            copy.putAll(properties);
            Connection connection = driver.connect(url, copy);
            if (connection == null) {
                throw new SQLException("No suitable driver for the URL", "08001");
            }
            return connection;
        } catch (SQLException | RuntimeException e) {
            throw secrets.mask(e);
        }
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    /** HikariCP waits this long, at close, for a connection that is still being opened. */
    @Override
    public int getLoginTimeout() {
        return secondsToConnect() + Limits.ORDINARY.replySeconds();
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
