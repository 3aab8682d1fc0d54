package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.SetupException;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.grant.Overrides;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.Locking;
import dev.sleet.segment.internal.store.jdbc.dialect.Fault;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The SQL for Leaf's {@code leaf_alloc}, whose {@code max_id} is the first value that has not been granted. */
final class LeafCounters implements Counters {
    private static final CounterSql SQL = new CounterSql("leaf_alloc", "biz_tag", "max_id");

    /** The last column counts the rows that an update of this tag would change, whatever the column's collation. */
    private static final String COLUMNS = "biz_tag, max_id, step,"
            + " (SELECT COUNT(*) FROM leaf_alloc twin WHERE twin.biz_tag = leaf_alloc.biz_tag)";

    private static final String ROWS = "SELECT " + COLUMNS + " FROM leaf_alloc";

    /** The bits of each integer type below BIGINT, by the names that drivers give them. */
    private static final Map<String, Integer> NARROW_TYPES =
            Map.of("TINYINT", 8, "SMALLINT", 16, "INT2", 16, "MEDIUMINT", 24, "INT", 32, "INTEGER", 32, "INT4", 32);

    private final Session session;
    private final Map<String, String> defects = new TreeMap<>();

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
        List<CounterRow> rows = query(ROWS + " WHERE biz_tag IS NOT NULL ORDER BY biz_tag");
        if (!defects.isEmpty()) {
            throw new SetupException(defects.values().iterator().next());
        }
        return rows;
    }

    @Override
    public Optional<String> defectOf(String tag) {
        return Optional.ofNullable(defects.get(tag));
    }

    @Override
    public Map<String, CounterRow> read(List<String> tags) {
        return select(tags, UnaryOperator.identity());
    }

    @Override
    public Map<String, CounterRow> lock(List<String> tags, Locking locking) {
        return select(tags, sql -> session.facts().locking(session, SQL.table(), sql, locking));
    }

    /** Leaf itself tells tags apart by case. */
    @Override
    public Optional<CounterRow> twinOf(String tag) {
        return Optional.empty();
    }

    @Override
    public void advance(Map<CounterRow, Long> nextValues) {
        SQL.advance(session, nextValues);
    }

    @Override
    public boolean insert(String tag, long next) {
        throw onlyMaxId();
    }

    @Override
    public void override(CounterRow locked, Overrides overrides) {
        throw onlyMaxId();
    }

    /** No row can have a tag that the column's character set lacks, and such a tag must not fail the others. */
    private Map<String, CounterRow> select(List<String> tags, UnaryOperator<String> withLock) {
        if (tags.isEmpty()) {
            return Map.of();
        }
        String sql = withLock.apply(SQL.select(COLUMNS, tags.size()));
        Map<String, CounterRow> found = new HashMap<>();
        Runnable query = () -> found.putAll(CounterSql.exactly(tags, query(sql, tags.toArray())));
        if (tags.stream().allMatch(tag -> tag.chars().allMatch(c -> c >= ' ' && c <= '~'))) {
            query.run();
        } else if (tags.size() > 1) {
            tags.forEach(tag -> found.putAll(select(List.of(tag), withLock)));
        } else if (Probe.refusal(session, query)
                .filter(fault -> fault != Fault.CHARACTER)
                .isPresent()) {
            // It was refused for another reason, which running it again reports.
            query.run();
        }
        return found;
    }

    private static SetupException onlyMaxId() {
        return new SetupException("Sleet changes only max_id in leaf_alloc. Edit its rows as you would for Leaf.");
    }

    private List<CounterRow> query(String sql, Object... values) {
        return session.query(sql, this::read, values).stream()
                .flatMap(Optional::stream)
                .toList();
    }

    /** Teams loosen Leaf's table, so a row may be unusable. It is left out, and must not fail the others. */
    private Optional<CounterRow> read(ResultSet row) throws SQLException {
        String tag = row.getString(1);
        OptionalLong maxId = wholeNumber(row.getString(2));
        long copies = row.getLong(4);
        String named = "The tag " + UserText.quote(tag) + " of leaf_alloc";
        if (copies > 1) {
            defects.put(tag, named + " is in " + copies + " rows. Keep only the one with the highest max_id.");
        } else if (maxId.isEmpty()) {
            defects.put(tag, named + " has no 64-bit number in max_id. Set that above every ID in use.");
        } else {
            Overrides limits =
                    new Overrides(wholeNumber(row.getString(3)).orElse(0), null, null, null, highestValue(row));
            return Optional.of(new CounterRow(tag, maxId.getAsLong(), limits));
        }
        return Optional.empty();
    }

    /** A narrow column makes a tag's maximum. Past it, a lenient MySQL would store less than was granted. */
    private @Nullable Long highestValue(ResultSet row) throws SQLException {
        String type = row.getMetaData().getColumnTypeName(2).toUpperCase(Locale.ROOT);
        Integer bits = NARROW_TYPES.get(type.replace(" UNSIGNED", ""));
        // SQLite holds 64 bits whatever a column's type is called.
        if (bits == null || session.dialect().locksWholeFile()) {
            return null;
        }
        // The value after the highest has to fit too.
        return (1L << (type.endsWith(" UNSIGNED") ? bits : bits - 1)) - 2;
    }

    private static OptionalLong wholeNumber(@Nullable String text) {
        try {
            return text == null ? OptionalLong.empty() : OptionalLong.of(new BigDecimal(text.strip()).longValueExact());
        } catch (NumberFormatException | ArithmeticException e) {
            return OptionalLong.empty();
        }
    }
}
