package dev.sleet.segment.internal.store.jdbc;

import static dev.sleet.segment.internal.store.jdbc.GuardSql.CEILING;
import static dev.sleet.segment.internal.store.jdbc.GuardSql.GUARD;
import static dev.sleet.segment.internal.store.jdbc.GuardSql.HORIZON;
import static dev.sleet.segment.internal.store.jdbc.GuardSql.SERVER;
import static dev.sleet.segment.internal.store.jdbc.GuardSql.each;

import dev.sleet.core.IdException;
import dev.sleet.core.SetupException;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.Change;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.GuardTables;
import dev.sleet.segment.internal.store.HorizonRow;
import dev.sleet.segment.internal.store.Locking;
import dev.sleet.segment.internal.store.ServerRow;
import dev.sleet.segment.internal.store.jdbc.dialect.Fault;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The SQL for {@code id_guard}, {@code id_server}, {@code id_ceiling} and {@code id_horizon}. */
final class JdbcGuard implements GuardTables {
    private static final List<String> COUNTER = List.of(SegmentCounters.COLUMNS.split(", ", -1));

    // A result has the guard's two rows, the clock, any counter with its ceiling, and last the server's name.
    private static final int CLOCK_COLUMN = GUARD.size() + SERVER.size() + 1;
    private static final int BEFORE_CEILING = CLOCK_COLUMN + COUNTER.size();

    private static final String OF_GUARD = each(GUARD, "g.%s", ", ") + ", " + each(SERVER, "v.%s", ", ");
    private static final String OF_COUNTER = each(COUNTER, "s.%s", ", ") + ", " + each(CEILING, "c.%s", ", ");
    private static final String FROM_GUARD =
            " FROM id_guard g JOIN id_server v ON v.id = (SELECT MAX(id) FROM id_server)";
    private static final String CEILINGS = "SELECT " + String.join(", ", CEILING) + " FROM id_ceiling";

    private final Session session;
    private final SegmentCounters counters;

    JdbcGuard(Session session) {
        this.session = session;
        this.counters = new SegmentCounters(session);
    }

    @Override
    public GuardReading read() {
        return lockCounters(List.of(), Locking.WAIT).guard();
    }

    /**
     * The way to ask for the server's name may date from before a failover. So a query that fails is retried with a new
     * one, and so is a query that finds another name than is on record.
     */
    @Override
    public LockedCounters lockCounters(List<String> names, Locking locking) {
        Optional<NameQuery> known = session.facts().knownNameQuery();
        if (known.isPresent()) {
            try {
                LockedCounters found = query(known.get(), names, locking);
                GuardReading guard = found.guard();
                Map<String, String> recorded = guard.server().seen().parts();
                if (!guard.isOn()
                        || recorded.entrySet().containsAll(guard.name().parts().entrySet())) {
                    return found;
                }
            } catch (Session.Failed e) {
                if (Probe.saysNothingOfTheStatement(Fault.of(e)) || Fault.of(e) == Fault.READ_ONLY) {
                    throw e;
                }
                session.facts().forgetNameQuery();
                throw CounterSql.conflict("id_guard");
            }
        }
        return query(session.facts().probeNameQuery(session), names, locking);
    }

    private LockedCounters query(NameQuery name, List<String> names, Locking locking) {
        String sql = "SELECT " + OF_GUARD + ", (" + session.dialect().clockQuery() + "), ";
        int beforeName = names.isEmpty() ? CLOCK_COLUMN : BEFORE_CEILING + CEILING.size();
        // The lock is taken in the subquery, so that it covers the counters alone and not the rows that all share.
        sql += names.isEmpty()
                ? name.columns() + FROM_GUARD
                : OF_COUNTER + ", " + name.columns() + FROM_GUARD + " LEFT JOIN ("
                        + counters.lockingSelect(names.size(), locking)
                        + ") s ON 1 = 1 LEFT JOIN id_ceiling c ON c.name = s.name";
        List<CounterRow> locked = new ArrayList<>();
        Map<String, CeilingRow> ceilings = new HashMap<>();
        List<GuardReading> readings = new ArrayList<>();
        session.query(
                sql,
                row -> {
                    if (!names.isEmpty() && row.getString(CLOCK_COLUMN + 1) != null) {
                        locked.add(SegmentCounters.read(row, CLOCK_COLUMN));
                    }
                    if (!names.isEmpty() && row.getString(BEFORE_CEILING + 1) != null) {
                        CeilingRow ceiling = GuardSql.ceilingRow(row, BEFORE_CEILING);
                        ceilings.put(ceiling.name(), ceiling);
                    }
                    return readings.isEmpty()
                            && readings.add(new GuardReading(
                                    GuardSql.guardRow(row),
                                    GuardSql.serverRow(row, GUARD.size()),
                                    name.read(session, row, beforeName),
                                    row.getLong(CLOCK_COLUMN)));
                },
                names.toArray());
        if (readings.isEmpty()) {
            throw new SetupException(
                    IdException.Reason.SCHEMA_MISSING,
                    "id_guard or id_server has no row.",
                    "If a restore is running, let it finish. Otherwise run the scripts V2 and V3 again.",
                    null);
        }
        return new LockedCounters(readings.get(0), CounterSql.exactly(names, locked), ceilings);
    }

    @Override
    public Map<String, CeilingRow> ceilings(List<String> names) {
        if (names.isEmpty()) {
            return Map.of();
        }
        String sql = CEILINGS + " WHERE name IN " + CounterSql.places(names.size());
        return session.query(sql, row -> GuardSql.ceilingRow(row, 0), names.toArray()).stream()
                .collect(Collectors.toMap(CeilingRow::name, row -> row));
    }

    @Override
    public List<CeilingRow> uncovered(long nowMillis, int limit) {
        String sql = CEILINGS + " WHERE uncovered_until > ? ORDER BY name LIMIT ?";
        return session.query(sql, row -> GuardSql.ceilingRow(row, 0), nowMillis, limit);
    }

    @Override
    public List<ServerRow.Fence> fences() {
        String sql = "SELECT generation, fenced_at, lost_ms FROM id_server WHERE fenced_at <> 0 ORDER BY id";
        return session.query(sql, row -> GuardSql.fence(row, 0));
    }

    @Override
    public Optional<HorizonRow> horizon(String namespace) {
        String sql = "SELECT " + String.join(", ", HORIZON) + " FROM id_horizon WHERE namespace = ?";
        return session.query(sql, GuardSql::horizonRow, namespace).stream().findFirst();
    }

    @Override
    public void replace(GuardReading read, GuardReading next) {
        if (!next.row().equals(read.row())) {
            List<String> others = afterKey(GUARD);
            update(
                    "id_guard",
                    "server_identity = NULLIF(?, ''), " + each(others, "%s = ?", ", "),
                    GuardSql.values(next.row()),
                    "id = 1 AND COALESCE(server_identity, '') = ? AND " + each(others, "%s = ?", " AND "),
                    GuardSql.values(read.row()));
        }
        ServerRow before = read.server();
        if (next.server().id() != before.id()) {
            insert("id_server", SERVER, List.of(GuardSql.values(next.server())));
        } else if (!next.server().equals(before)) {
            // The time of last use is not compared, as many processes may bring it up to date at once.
            update(
                    "id_server",
                    each(afterKey(SERVER), "%s = ?", ", "),
                    afterKey(GuardSql.values(next.server())),
                    "id = ? AND token = ? AND paused_at = ?",
                    List.of(before.id(), before.token(), before.pause().sinceMillis()));
        }
    }

    @Override
    public void writeCeilings(List<Change<CeilingRow>> changes) {
        write("id_ceiling", CEILING, changes, GuardSql::values);
    }

    @Override
    public void writeHorizon(Change<HorizonRow> change) {
        write("id_horizon", HORIZON, List.of(change), GuardSql::values);
    }

    @Override
    public void shutOutOldReaders() {
        if (session.update("UPDATE id_schema SET oldest_reader = 2 WHERE version = 2") != 1) {
            throw new SetupException("Migration V2 was cut short. Call db.migrate(), or run `sleet migrate`.");
        }
    }

    /** Writes rows whose first column is their name. */
    private <T> void write(
            String table, List<String> columns, List<Change<T>> changes, Function<T, List<Object>> valuesOf) {
        RowUpdate update = new RowUpdate(table, columns.get(0), afterKey(columns));
        List<List<Object>> added = new ArrayList<>();
        for (Change<T> change : changes) {
            T read = change.read();
            List<Object> next = valuesOf.apply(change.next());
            if (read == null) {
                added.add(next);
            } else {
                update.add((String) next.get(0), afterKey(valuesOf.apply(read)), afterKey(next));
            }
        }
        update.run(session);
        if (!added.isEmpty()) {
            insert(table, columns, added);
        }
    }

    private void update(String table, String set, List<Object> setValues, String where, List<Object> whereValues) {
        Object[] values =
                Stream.concat(setValues.stream(), whereValues.stream()).toArray();
        if (session.update("UPDATE " + table + " SET " + set + " WHERE " + where, values) != 1) {
            throw CounterSql.conflict(table);
        }
    }

    private void insert(String table, List<String> columns, List<List<Object>> rows) {
        String into = table + " (" + String.join(", ", columns) + ") VALUES "
                + String.join(", ", Collections.nCopies(rows.size(), CounterSql.places(columns.size())));
        Object[] values = rows.stream().flatMap(List::stream).toArray();
        if (session.update(session.dialect().insertIfAbsent(into, columns.get(0)), values) != rows.size()) {
            throw CounterSql.conflict(table);
        }
    }

    private static <T> List<T> afterKey(List<T> columns) {
        return columns.subList(1, columns.size());
    }
}
