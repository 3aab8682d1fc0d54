package dev.sleet.segment.internal.store.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.sleet.segment.internal.store.jdbc.dialect.Dialect;
import dev.sleet.segment.internal.store.jdbc.dialect.Limits;
import dev.sleet.segment.internal.store.jdbc.dialect.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Sleet's own small HikariCP pool. {@link DriverSource} has given its connections the ordinary limits already. */
final class OwnPool implements Pool {
    private static final AtomicInteger NUMBERS = new AtomicInteger();

    /** Well before the server would end an idle session. */
    private static final int KEEPALIVE_SECONDS = Limits.SILENCE_SECONDS * 2 / 3;

    private final HikariConfig config = new HikariConfig();
    private final DriverSource source;
    private volatile HikariDataSource pool;
    private volatile boolean needsReplacing;
    private boolean closed; // Guarded by this.

    OwnPool(Dialect dialect, DriverSource source, int maxConnections, ThreadFactory threads) {
        config.setPoolName("sleet-" + NUMBERS.incrementAndGet());
        config.setDataSource(source);
        // Never connected to. It tells the pool to set MySQL's timeouts in order, which Connector/J 8 needs.
        config.setJdbcUrl("jdbc:" + dialect.id() + ":");
        config.setThreadFactory(threads);
        config.setAutoCommit(dialect.locksWholeFile());
        config.setMaximumPoolSize(maxConnections);
        config.setMinimumIdle(1);
        config.setInitializationFailTimeout(-1);
        config.setConnectionTimeout(TimeUnit.SECONDS.toMillis(source.secondsToConnect()));
        config.setValidationTimeout(TimeUnit.SECONDS.toMillis(1));
        config.setKeepaliveTime(TimeUnit.SECONDS.toMillis(KEEPALIVE_SECONDS));
        if (maxConnections > 1) {
            config.setIdleTimeout(TimeUnit.MINUTES.toMillis(1));
        }
        this.source = source;
        this.pool = new HikariDataSource(config);
    }

    @Override
    public Connection connection() throws SQLException {
        if (needsReplacing) {
            replacePool();
        }
        return pool.getConnection();
    }

    /** Opens a connection beside the pool if need be, which is closed after its one transaction. */
    @Override
    public Connection urgentConnection(boolean distrustOpenOnes) throws SQLException {
        if (needsReplacing) {
            replacePool();
        }
        if (!distrustOpenOnes && pool.getHikariPoolMXBean().getIdleConnections() > 0) {
            return pool.getConnection();
        }
        Connection connection = source.getConnection();
        try {
            connection.setAutoCommit(config.isAutoCommit());
            return connection;
        } catch (Throwable e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public void prepare(BorrowedConnection borrowed, Limits limits) throws SQLException {
        if (!limits.equals(Limits.ORDINARY)) {
            borrowed.undoAtEnd(borrowed.limitReplies(limits.replySeconds()));
            borrowed.undoAtEnd(borrowed.dialect().configureSession(Sql.on(borrowed.connection()), limits));
        }
    }

    @Override
    public boolean joinsStatements() {
        return source.joinsStatements();
    }

    /** After a failover, the open connections lead to the old primary, and may look healthy. */
    @Override
    public void afterOutage() {
        source.tryOtherHostsFirst();
        pool.getHikariPoolMXBean().softEvictConnections();
    }

    /** An error inside HikariCP can leave a connection marked as in use for ever, so the pool is made anew. */
    @Override
    public void afterError() {
        needsReplacing = true;
    }

    @Override
    public synchronized void disconnect() {
        pool.close();
        needsReplacing = true;
    }

    private synchronized void replacePool() {
        if (needsReplacing && !closed) {
            pool.close();
            pool = new HikariDataSource(config);
            needsReplacing = false;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        pool.close();
    }
}
