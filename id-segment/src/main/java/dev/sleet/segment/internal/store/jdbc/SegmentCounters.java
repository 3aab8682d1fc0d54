package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.grant.Overrides;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.KeyIndex;
import dev.sleet.segment.internal.store.Locking;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The SQL for {@code id_segment}. */
final class SegmentCounters implements Counters, KeyIndex {
    static final String COLUMNS = "name, next_value, min_step, max_step, prefetch_at, lifetime_ms, max_value";

    private static final CounterSql SQL = new CounterSql("id_segment", "name", "next_value");
    private static final String ROWS = "SELECT " + COLUMNS + " FROM id_segment";
    private static final String LISTED =
            " WHERE name NOT LIKE '@%' AND name NOT LIKE '%#_%' AND name LIKE ? ESCAPE '!'";

    private final Session session;

    SegmentCounters(Session session) {
        this.session = session;
    }

    /** Reads a counter's columns, which follow {@code before} others in the result. */
    static CounterRow read(ResultSet row, int before) throws SQLException {
        Long lifetime = optionalLong(row, before + 6);
        Overrides overrides = new Overrides(
                optionalLong(row, before + 3),
                optionalLong(row, before + 4),
                row.getObject(before + 5) == null ? null : row.getDouble(before + 5),
                lifetime == null ? null : Duration.ofMillis(lifetime),
                optionalLong(row, before + 7));
        // Each key in memory keeps its settings, and most have none.
        Overrides shared = overrides.equals(Overrides.NONE) ? Overrides.NONE : overrides;
        return new CounterRow(row.getString(before + 1), row.getLong(before + 2), shared);
    }

    String lockingSelect(int names, Locking locking) {
        return session.facts().locking(session, SQL.table(), SQL.select(COLUMNS, names), locking);
    }

    @Override
    public void check() {
        session.execute(ROWS + " WHERE 1 = 0");
    }

    @Override
    public List<CounterRow> all() {
        return query(ROWS + " ORDER BY name");
    }

    @Override
    public Map<String, CounterRow> read(List<String> names) {
        return names.isEmpty()
                ? Map.of()
                : CounterSql.exactly(names, query(SQL.select(COLUMNS, names.size()), names.toArray()));
    }

    @Override
    public Map<String, CounterRow> lock(List<String> names, Locking locking) {
        return names.isEmpty()
                ? Map.of()
                : CounterSql.exactly(names, query(lockingSelect(names.size(), locking), names.toArray()));
    }

    /**
     * A twin agrees with the key up to its first capital or its trailing space. Naming each such place as a range of
     * the primary key spares the scan of the whole table that comparing {@code LOWER(name)} alone would need.
     */
    @Override
    public Optional<CounterRow> twinOf(String key) {
        List<Object> values = new ArrayList<>(List.of(key, key + "!"));
        for (int i = 0; i < key.length(); i++) {
            char capital = Character.toUpperCase(key.charAt(i));
            if (capital != key.charAt(i)) {
                Collections.addAll(values, key.substring(0, i) + capital, key.substring(0, i) + (char) (capital + 1));
            }
        }
        String ranges = String.join(" OR ", Collections.nCopies(values.size() / 2, "(name >= ? AND name < ?)"));
        values.add(key);
        return query(ROWS + " WHERE (" + ranges + ") AND LOWER(RTRIM(name)) = ?", values.toArray()).stream()
                .filter(row -> !row.name().equals(key))
                .findFirst();
    }

    @Override
    public boolean insert(String name, long next) {
        return session.update(
                        session.dialect().insertIfAbsent("id_segment (name, next_value) VALUES (?, ?)", "name"),
                        name,
                        next)
                == 1;
    }

    @Override
    public void advance(Map<CounterRow, Long> nextValues) {
        SQL.advance(session, nextValues);
    }

    @Override
    public void override(CounterRow locked, Overrides overrides) {
        List<String> settings = List.of("min_step", "max_step", "prefetch_at", "lifetime_ms", "max_value");
        String sql = "UPDATE id_segment SET " + GuardSql.each(settings, "%s = ?", ", ") + " WHERE name = ? AND "
                + GuardSql.each(settings, "COALESCE(%s, -1) = ?", " AND ");
        List<@Nullable Object> values = valuesOf(overrides);
        values.add(locked.name());
        valuesOf(locked.overrides()).forEach(read -> values.add(read == null ? -1 : read));
        if (!overrides.equals(locked.overrides()) && session.update(sql, values.toArray()) != 1) {
            throw CounterSql.conflict(SQL.table());
        }
    }

    @Override
    public List<CounterRow> page(String containing, String after, int limit) {
        return query(ROWS + LISTED + " AND name > ? ORDER BY name LIMIT ?", likePattern(containing), after, limit);
    }

    @Override
    public long count(String containing) {
        return session.query("SELECT COUNT(*) FROM id_segment" + LISTED, row -> row.getLong(1), likePattern(containing))
                .get(0);
    }

    @Override
    public List<CounterRow> nearlyUsedUp(int limit) {
        String left = "COALESCE(max_value, " + (Long.MAX_VALUE - 1) + ") - next_value";
        return query(
                ROWS + " WHERE " + left + " < next_value / " + USED_FOR_EACH_LEFT
                        + " AND name NOT LIKE '@%' AND name NOT LIKE '%#%' ORDER BY " + left + ", name LIMIT ?",
                limit);
    }

    @Override
    public List<CounterRow> boundedNumbers() {
        return query(ROWS + " WHERE name LIKE '%#' AND (max_value IS NOT NULL OR REPLACE(name, '#', '') IN"
                + " (SELECT n.name FROM id_number n WHERE n.fingerprint <> ''))");
    }

    @Override
    public List<CounterRow> periodsOf(String key, int limit) {
        String sql = ROWS + " WHERE name > ? AND name < ? ORDER BY name DESC LIMIT ?";
        return query(sql, Names.settingsOfNumber(key), Names.afterPeriodsOf(key), limit);
    }

    private List<CounterRow> query(String sql, Object... values) {
        return session.query(sql, row -> read(row, 0), values);
    }

    private static String likePattern(String containing) {
        return "%" + containing.replaceAll("[!%_]", "!$0") + "%";
    }

    private static List<@Nullable Object> valuesOf(Overrides set) {
        Duration lifetime = set.segmentLifetime();
        return new ArrayList<>(Arrays.<@Nullable Object>asList(
                set.minStep(),
                set.maxStep(),
                set.prefetchAt(),
                lifetime == null ? null : lifetime.toMillis(),
                set.maxValue()));
    }

    private static @Nullable Long optionalLong(ResultSet row, int column) throws SQLException {
        long value = row.getLong(column);
        return row.wasNull() ? null : value;
    }
}
