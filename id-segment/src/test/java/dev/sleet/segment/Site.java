package dev.sleet.segment;

import com.zaxxer.hikari.HikariDataSource;
import dev.sleet.core.IdEvent;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.runtime.ThreadScheduler;
import dev.sleet.segment.internal.store.jdbc.JdbcStore;
import dev.sleet.testkit.DatabaseProcess;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import dev.sleet.testkit.TestDatabase;
import java.net.URI;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;

/** One test's database and all that the test opens on it, closed in reverse order. */
final class Site implements AutoCloseable {
    static final String ACCOUNT_PASSWORD = "Test-account-7";

    final TestDatabase sql;
    final List<IdEvent> events = new CopyOnWriteArrayList<>();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    Site(TestDatabase sql) {
        this(sql, true);
    }

    private Site(TestDatabase sql, boolean dropsAtClose) {
        this.sql = dropsAtClose ? keep(sql) : sql;
    }

    /** Returns an empty database that goes with its private server, which may be dead by the close. */
    static Site on(DatabaseProcess server) {
        return new Site(server.createDatabase(), false);
    }

    static Site empty(Engine engine) {
        return new Site(engine.create());
    }

    /** Returns a migrated database that has these keys, each starting at 1. */
    static Site withKeys(Engine engine, String... keys) {
        Site site = empty(engine);
        try (IdDatabase db = site.connect()) {
            db.migrate();
        }
        for (String key : keys) {
            site.sql.execute("INSERT INTO id_segment (name, next_value) VALUES (?, 1)", key);
        }
        return site;
    }

    synchronized <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }

    IdDatabase connect() {
        return connect(sql.url());
    }

    IdDatabase connect(String url) {
        return keep(IdDatabase.connect(url, sql.user(), sql.password()));
    }

    /** Connects a process that does not really wait for the guard's pause. */
    IdDatabase connectHurried() {
        JdbcStore store = JdbcStore.connect(sql.url(), sql.user(), sql.password(), JdbcStore.DEFAULT_CONNECTIONS);
        return keep(new Backend(store, new Hurried(), new ThreadScheduler()));
    }

    IdDatabase connect(Relay relay) {
        return connect(sql.urlThrough(relay));
    }

    /** Returns a pool as an application would have it. */
    HikariDataSource applicationPool(int size) {
        HikariDataSource pool = keep(new HikariDataSource());
        pool.setJdbcUrl(sql.url());
        pool.setUsername(sql.user());
        pool.setPassword(sql.password());
        pool.setMaximumPoolSize(size);
        return pool;
    }

    IdDatabase borrow(Callable<Connection> connections) {
        return keep(IdDatabase.of(DataSources.of(connections)));
    }

    /** Creates an account with {@link #ACCOUNT_PASSWORD} and no privileges. */
    void createAccount(String name) {
        boolean isMySql = sql.engine() == Engine.MYSQL;
        sql.execute("CREATE USER " + name + (isMySql ? " IDENTIFIED BY '" : " PASSWORD '") + ACCOUNT_PASSWORD + "'");
        keep(() -> sql.execute("DROP USER " + name));
        if (!isMySql) {
            keep(() -> sql.execute("DROP OWNED BY " + name));
        }
    }

    /** Creates an account with these privileges on the tables that exist. */
    void createAccount(String name, String privileges) {
        createAccount(name);
        String tables = sql.engine() == Engine.MYSQL ? sql.name() + ".*" : "ALL TABLES IN SCHEMA public";
        sql.execute("GRANT " + privileges + " ON " + tables + " TO " + name);
    }

    URI address() {
        return URI.create(sql.url().substring("jdbc:".length()));
    }

    Relay relay() {
        return keep(sql.relay());
    }

    /** Returns a builder whose segments all have one size, and whose events this site records. */
    SegmentAllocator.Builder builder(IdDatabase db, long step) {
        return SegmentAllocator.builder(db)
                .minStep(step)
                .maxStep(step)
                .callTimeout(Draws.PATIENCE)
                .listener(events::add);
    }

    List<IdEvent.Code> codes() {
        return events.stream().map(IdEvent::code).toList();
    }

    /** Leaves the guard's rows as a promoted replica would have it. */
    void changeServer() {
        sql.execute("UPDATE id_server SET name = 'server=the old primary' WHERE id > 0");
    }

    long nextValue(String key) {
        return sql.queryLong("SELECT next_value FROM id_segment WHERE name = ?", key);
    }

    /** Returns a connection that holds the key's row locked until it is rolled back. */
    Connection lock(String key) throws SQLException {
        Connection connection = keep(sql.connect());
        connection.setAutoCommit(false);
        try (PreparedStatement lock =
                connection.prepareStatement("UPDATE id_segment SET next_value = next_value WHERE name = ?")) {
            lock.setString(1, key);
            lock.execute();
        }
        return connection;
    }

    @Override
    public synchronized void close() {
        while (!opened.isEmpty()) {
            try {
                opened.pop().close();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
