package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.internal.Region;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.GuardRow;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** The columns of {@code id_guard} and {@code id_ceiling}, and how rows map to them. */
final class GuardSql {
    static final String GUARD_COLUMNS = "server_identity, generation, fenced_at, changed_at_1, changed_at_2,"
            + " changed_at_3, enabled, max_lost_ms, region_index, region_count";
    static final String CEILING_COLUMNS = "name, generation, ceiling_value, headroom, raised_at, safe_value,"
            + " uncovered_until, window_start, window_value, earlier_use";

    private GuardSql() {}

    static List<String> namesOf(String columns) {
        return List.of(columns.split(", ", -1));
    }

    static int countOf(String columns) {
        return namesOf(columns).size();
    }

    /** Returns each column put into the pattern, with the separator between them. */
    static String each(String columns, String pattern, String separator) {
        return namesOf(columns).stream().map(pattern::formatted).collect(Collectors.joining(separator));
    }

    /** Reads the guard's columns, which come first in the result. */
    static GuardRow guardRow(ResultSet row) throws SQLException {
        return new GuardRow(
                row.getString(1),
                row.getLong(2),
                row.getLong(3),
                List.of(row.getLong(4), row.getLong(5), row.getLong(6)),
                new GuardRow.Settings(
                        row.getInt(7) != 0,
                        Duration.ofMillis(row.getLong(8)),
                        new Region(row.getInt(9), row.getInt(10))));
    }

    /** An absent identity is given as the empty text, which every driver can bind and compare. */
    static List<Object> values(GuardRow row) {
        GuardRow.Settings settings = row.settings();
        List<Object> values = new ArrayList<>();
        Collections.addAll(
                values, Objects.requireNonNullElse(row.server(), ""), row.generation(), row.fencedAtMillis());
        values.addAll(row.changesMillis());
        Collections.addAll(
                values,
                settings.enabled() ? 1 : 0,
                settings.maxLostTime().toMillis(),
                settings.region().index(),
                settings.region().count());
        return values;
    }

    /** Reads the ceiling's columns, which follow {@code before} others in the result. */
    static CeilingRow ceilingRow(ResultSet row, int before) throws SQLException {
        return new CeilingRow(
                row.getString(before + 1),
                row.getLong(before + 2),
                new CeilingRow.Bound(
                        row.getLong(before + 3),
                        row.getLong(before + 4),
                        row.getLong(before + 5),
                        row.getLong(before + 6)),
                row.getLong(before + 7),
                new CeilingRow.Use(row.getLong(before + 8), row.getLong(before + 9), row.getLong(before + 10)));
    }

    static List<Object> values(CeilingRow row) {
        return List.of(
                row.name(),
                row.generation(),
                row.bound().ceiling(),
                row.bound().headroom(),
                row.bound().raisedAtMillis(),
                row.bound().safeValue(),
                row.uncoveredUntilMillis(),
                row.use().windowStartMillis(),
                row.use().windowValue(),
                row.use().earlier());
    }
}
