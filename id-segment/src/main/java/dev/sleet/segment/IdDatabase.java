package dev.sleet.segment;

import dev.sleet.core.SetupException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.store.jdbc.JdbcStore;
import dev.sleet.segment.internal.store.memory.MemoryStore;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The database that grants ranges of IDs: MySQL, MariaDB, PostgreSQL or SQLite. Generators and allocators can share one.
 *
 * <p>All SQL runs on this object's own daemon threads, with timeouts, retry and a circuit breaker, and so never joins a
 * caller's transaction.
 */
public sealed interface IdDatabase extends AutoCloseable permits Backend {

    /**
     * Connects with a pool of its own, which holds one connection when idle and six at most. The failover guard opens one
     * more for a moment when that pool is busy or has just failed.
     *
     * @param jdbcUrl any URL that a driver on the class path accepts. Of several hosts, the one that takes writes is used
     * @throws SetupException if no driver accepts the URL, the login is refused, or the database is of another kind
     * @throws UnavailableException if the server does not answer
     */
    static IdDatabase connect(String jdbcUrl, @Nullable String user, @Nullable String password) {
        return connect(jdbcUrl, user, password, JdbcStore.DEFAULT_CONNECTIONS);
    }

    /**
     * Connects with a pool of 1 to 64 connections at most. With fewer than three, a slow segment load can delay a
     * lease's renewal.
     *
     * @see #connect(String, String, String)
     */
    static IdDatabase connect(String jdbcUrl, @Nullable String user, @Nullable String password, int maxConnections) {
        Require.between("maxConnections", maxConnections, 1, 64);
        return Backend.open(JdbcStore.connect(Require.present("jdbcUrl", jdbcUrl), user, password, maxConnections));
    }

    /**
     * Borrows connections from a pool of the application's, and never closes that pool. When the application holds all
     * of its connections, Sleet can neither refill nor report after a failover; {@link #connect} has no such risk. A
     * data source that routes needs a default target, as Sleet's threads carry no routing key.
     */
    static IdDatabase of(DataSource dataSource) {
        return Backend.open(JdbcStore.borrowing(Require.present("dataSource", dataSource)));
    }

    /**
     * Opens or creates a SQLite file, which processes on one host can share. It needs {@code org.xerial:sqlite-jdbc}.
     * If the file is deleted or replaced while it is open, nothing more is granted.
     */
    static IdDatabase embedded(Path file) {
        return connect("jdbc:sqlite:" + Require.present("file", file).toUri().toASCIIString(), null, null);
    }

    /** Returns a database for tests, which needs no migration and forgets everything when it is dropped. */
    static IdDatabase inMemory() {
        return Backend.open(new MemoryStore(Timeline.system().wallClock()));
    }

    /** Returns a database for tests, on which generators take all their clocks and timers from {@code time}. */
    static IdDatabase inMemory(ManualTime time) {
        return time.newDatabase();
    }

    /**
     * Creates or upgrades Sleet's tables. It is safe to call again, and from many processes at once. When the tables
     * are up to date, it runs no DDL.
     *
     * @throws SetupException if the account may not run a migration that is due, or PostgreSQL has Sleet's tables in a
     *     schema that this connection does not search
     */
    void migrate();

    /**
     * Makes this database one of several that never meet, so that they can share an ID space. Its processes then use only
     * this region's share of the worker IDs and of the lane, and its keys issue only values that equal {@code index}
     * modulo {@code count}. It is set once. Asking again for the same region changes nothing.
     *
     * @param index this region, from 0 to {@code count - 1}
     * @param count how many regions there can ever be: a power of two, from 2 up to the lane workers of every layout in use
     * @throws IllegalArgumentException if the index or the count is out of range
     * @throws SetupException if the database has another region already, a layout's lane cannot be split that far, or
     *     the migrations have not run
     */
    void assignRegion(int index, int count);

    /** Returns figures from memory. It runs no SQL. */
    DatabaseStatus status();

    /**
     * Closes the generators and allocators that are still open on this database, and then its threads and connections.
     * It takes under two seconds even with the server down, and can be called again.
     */
    @Override
    void close();
}
