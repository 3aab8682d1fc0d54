package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.internal.Region;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.GuardRow;
import dev.sleet.segment.internal.store.HorizonRow;
import dev.sleet.segment.internal.store.ServerRow;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The columns of the guard's tables, and how rows map to them. */
final class GuardSql {
    static final List<String> GUARD = names("server_identity generation fenced_at changed_at_1 changed_at_2"
            + " changed_at_3 enabled max_lost_ms region_index region_count");
    static final List<String> SERVER = names("id token previous_token name starts durable server_identity paused_at"
            + " changes cause generation fenced_at lost_ms last_used_at");
    static final List<String> CEILING = names("name generation ceiling_value headroom raised_at safe_value"
            + " uncovered_until window_start window_value earlier_use");
    static final List<String> HORIZON =
            names("namespace horizon_ms skew_ms raised_at safe_horizon_ms safe_skew_ms last_used_at");

    private GuardSql() {}

    /** Returns each column put into the pattern, with the separator between them. */
    static String each(List<String> columns, String pattern, String separator) {
        return columns.stream().map(pattern::formatted).collect(Collectors.joining(separator));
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

    /** Reads the server's columns, which follow {@code before} others in the result. */
    static ServerRow serverRow(ResultSet row, int before) throws SQLException {
        Map<String, String> parts = new TreeMap<>();
        for (String part : split(row.getString(before + 4))) {
            int equals = part.indexOf('=');
            parts.put(part.substring(0, Math.max(0, equals)), part.substring(equals + 1));
        }
        return new ServerRow(
                row.getLong(before + 1),
                row.getString(before + 2),
                row.getString(before + 3),
                new ServerRow.Seen(
                        parts,
                        split(row.getString(before + 5)),
                        row.getInt(before + 6) != 0,
                        row.getString(before + 7)),
                new ServerRow.Pause(row.getLong(before + 8), row.getLong(before + 9), row.getString(before + 10)),
                fence(row, before + 10),
                row.getLong(before + 14));
    }

    static ServerRow.Fence fence(ResultSet row, int before) throws SQLException {
        return new ServerRow.Fence(row.getLong(before + 1), row.getLong(before + 2), row.getLong(before + 3));
    }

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

    static HorizonRow horizonRow(ResultSet row) throws SQLException {
        return new HorizonRow(
                row.getString(1),
                new HorizonRow.Reach(row.getLong(2), row.getLong(3)),
                row.getLong(4),
                new HorizonRow.Reach(row.getLong(5), row.getLong(6)),
                row.getLong(7));
    }

    /** An absent identity is given as the empty text, which every driver can bind and compare. */
    static List<Object> values(GuardRow row) {
        GuardRow.Settings settings = row.settings();
        return List.of(
                Objects.requireNonNullElse(row.identity(), ""),
                row.generation(),
                row.fencedAtMillis(),
                row.changesMillis().get(0),
                row.changesMillis().get(1),
                row.changesMillis().get(2),
                settings.enabled() ? 1 : 0,
                settings.maxLostTime().toMillis(),
                settings.region().index(),
                settings.region().count());
    }

    static List<Object> values(ServerRow row) {
        ServerRow.Seen seen = row.seen();
        return List.of(
                row.id(),
                row.token(),
                row.previousToken(),
                seen.parts().entrySet().stream()
                        .map(part -> part.getKey() + "=" + part.getValue())
                        .collect(Collectors.joining(";")),
                String.join(";", seen.starts()),
                seen.isDurable() ? 1 : 0,
                seen.identity(),
                row.pause().sinceMillis(),
                row.pause().changes(),
                row.pause().cause(),
                row.fence().generation(),
                row.fence().atMillis(),
                row.fence().lostMillis(),
                row.lastUsedMillis());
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

    static List<Object> values(HorizonRow row) {
        return List.of(
                row.namespace(),
                row.longest().horizonMillis(),
                row.longest().skewMillis(),
                row.raisedAtMillis(),
                row.safe().horizonMillis(),
                row.safe().skewMillis(),
                row.lastUsedMillis());
    }

    private static List<String> names(String columns) {
        return List.of(columns.split(" ", -1));
    }

    private static List<String> split(String list) {
        return list.isEmpty() ? List.of() : List.of(list.split(";", -1));
    }
}
