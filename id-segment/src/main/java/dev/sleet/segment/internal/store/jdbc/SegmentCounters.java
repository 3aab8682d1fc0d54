package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.Overrides;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The SQL for {@code id_segment}. */
final class SegmentCounters implements Counters {
    private static final String ROWS =
            "SELECT name, next_value, min_step, max_step, prefetch_at, lifetime_ms, max_value FROM id_segment";
    private static final String NEW_ROW = "id_segment (name, next_value) VALUES (?, ?)";

    private final Session session;

    SegmentCounters(Session session) {
        this.session = session;
    }

    /**
     * Runs an update that compares the value that was read. The row's lock makes that redundant, except on a table or
     * through a proxy that ignores locks, where it turns a duplicate into a retry.
     */
    static void compareAndSet(Session session, String sql, CounterRow locked, long next) {
        if (next != locked.next() && session.update(sql, next, locked.name(), locked.next()) != 1) {
            throw new Session.Failed(new SQLException("The counter changed under its lock", "40001"));
        }
    }

    @Override
    public void check() {
        session.execute(ROWS + " WHERE 1 = 0");
        Migrations.checkVersion(session);
    }

    @Override
    public List<CounterRow> all() {
        return session.query(ROWS + " ORDER BY name", SegmentCounters::read);
    }

    @Override
    public List<CounterRow> overridden() {
        return session.query(
                ROWS + " WHERE COALESCE(min_step, max_step, lifetime_ms, max_value) IS NOT NULL"
                        + " OR prefetch_at IS NOT NULL",
                SegmentCounters::read);
    }

    @Override
    public Optional<CounterRow> lock(String name) {
        return session.query(session.dialect().locking(ROWS + " WHERE name = ?"), SegmentCounters::read, name).stream()
                .findFirst();
    }

    @Override
    public boolean insert(String name, long next) {
        return session.update(session.dialect().insertIfAbsent(NEW_ROW), name, next) == 1;
    }

    /** On a row that exists, INSERT IGNORE would take a shared lock, and two holders of one deadlock as they raise it. */
    @Override
    public void ensure(String name, long next) {
        if (session.dialect() == Dialect.MYSQL) {
            session.update("INSERT INTO " + NEW_ROW + " ON DUPLICATE KEY UPDATE next_value = next_value", name, next);
        } else {
            insert(name, next);
        }
    }

    @Override
    public void advance(CounterRow locked, long next) {
        compareAndSet(session, "UPDATE id_segment SET next_value = ? WHERE name = ? AND next_value = ?", locked, next);
    }

    @Override
    public void override(CounterRow locked, Overrides overrides) {
        Duration lifetime = overrides.segmentLifetime();
        session.update(
                "UPDATE id_segment SET min_step = ?, max_step = ?, prefetch_at = ?, lifetime_ms = ?, max_value = ?"
                        + " WHERE name = ?",
                overrides.minStep(),
                overrides.maxStep(),
                overrides.prefetchAt(),
                lifetime == null ? null : lifetime.toMillis(),
                overrides.maxValue(),
                locked.name());
    }

    private static CounterRow read(ResultSet row) throws SQLException {
        Long lifetime = optionalLong(row, 6);
        Overrides overrides = new Overrides(
                optionalLong(row, 3),
                optionalLong(row, 4),
                row.getObject(5) == null ? null : row.getDouble(5),
                lifetime == null ? null : Duration.ofMillis(lifetime),
                optionalLong(row, 7));
        return new CounterRow(row.getString(1), row.getLong(2), overrides);
    }

    private static @Nullable Long optionalLong(ResultSet row, int column) throws SQLException {
        long value = row.getLong(column);
        return row.wasNull() ? null : value;
    }
}
