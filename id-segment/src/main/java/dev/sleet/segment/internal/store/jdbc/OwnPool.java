package dev.sleet.segment.internal.store.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.sleet.segment.internal.runtime.DaemonThreads;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Sleet's own small HikariCP pool. */
final class OwnPool implements Pool {
    private static final AtomicInteger NUMBERS = new AtomicInteger();

    private final Dialect dialect;
    private final HikariDataSource pool;

    OwnPool(Dialect dialect, DriverSource source, int maxConnections, DaemonThreads threads) {
        HikariConfig config = new HikariConfig();
        config.setPoolName("sleet-" + NUMBERS.incrementAndGet());
        config.setDataSource(source);
        // Never connected to. It tells the pool to set MySQL's timeouts in order, which Connector/J 8 needs.
        config.setJdbcUrl(dialect.urlPrefix());
        config.setThreadFactory(threads.named("pool"));
        config.setAutoCommit(dialect.locksWholeFile());
        config.setMaximumPoolSize(maxConnections);
        config.setMinimumIdle(1);
        config.setInitializationFailTimeout(-1);
        config.setConnectionTimeout(TimeUnit.SECONDS.toMillis(Dialect.CONNECT_SECONDS));
        config.setValidationTimeout(TimeUnit.SECONDS.toMillis(1));
        config.setKeepaliveTime(TimeUnit.SECONDS.toMillis(Dialect.SILENCE_SECONDS * 2 / 3));
        if (maxConnections > 1) {
            config.setIdleTimeout(TimeUnit.MINUTES.toMillis(1));
        }
        this.dialect = dialect;
        this.pool = new HikariDataSource(config);
    }

    @Override
    public <T> T use(Work<T> work) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            return work.run(new Session(connection, dialect));
        } catch (SQLException e) {
            // After a failover, the open connections lead to the old primary, and look healthy.
            if (Fault.of(e) == Fault.READ_ONLY) {
                pool.getHikariPoolMXBean().softEvictConnections();
            }
            throw e;
        }
    }

    @Override
    public void close() {
        pool.close();
    }
}
