package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.SetupException;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.Overrides;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The SQL for Leaf's {@code leaf_alloc}, whose {@code max_id} is the first value that has not been granted. */
final class LeafCounters implements Counters {
    private static final String ROWS = "SELECT biz_tag, max_id, step FROM leaf_alloc";

    private final Session session;

    LeafCounters(Session session) {
        this.session = session;
    }

    @Override
    public void check() {
        try {
            session.execute(ROWS + " WHERE 1 = 0");
        } catch (Session.Failed e) {
            if (Fault.of(e) == Fault.SCHEMA) {
                throw new SetupException(
                        "This database has no leaf_alloc (biz_tag, max_id, step). Connect to the one that Leaf uses.",
                        e);
            }
            throw e;
        }
    }

    @Override
    public List<CounterRow> all() {
        return session.query(ROWS + " ORDER BY biz_tag", LeafCounters::read);
    }

    @Override
    public List<CounterRow> overridden() {
        return all();
    }

    /** The table's collation may ignore case, but two spellings of one tag would make two buffers, and not rise. */
    @Override
    public Optional<CounterRow> lock(String tag) {
        String sql = session.dialect().locking(ROWS + " WHERE biz_tag = ?");
        try {
            return session.query(sql, LeafCounters::read, tag).stream()
                    .filter(row -> row.name().equals(tag))
                    .findFirst();
        } catch (Session.Failed e) {
            // No row can have a tag that the column's character set lacks.
            if (Fault.of(e) == Fault.CHARACTER) {
                return Optional.empty();
            }
            throw e;
        }
    }

    @Override
    public void advance(CounterRow locked, long next) {
        String sql = "UPDATE leaf_alloc SET max_id = ? WHERE biz_tag = ? AND max_id = ?";
        SegmentCounters.compareAndSet(session, sql, locked, next);
    }

    @Override
    public boolean insert(String tag, long next) {
        throw onlyMaxId();
    }

    @Override
    public void override(CounterRow locked, Overrides overrides) {
        throw onlyMaxId();
    }

    private static SetupException onlyMaxId() {
        return new SetupException("Sleet changes only max_id in leaf_alloc. Edit its rows as you would for Leaf.");
    }

    private static CounterRow read(ResultSet row) throws SQLException {
        return new CounterRow(row.getString(1), row.getLong(2), new Overrides(row.getLong(3), null, null, null, null));
    }
}
