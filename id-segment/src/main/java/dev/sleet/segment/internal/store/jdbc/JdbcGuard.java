package dev.sleet.segment.internal.store.jdbc;

import static dev.sleet.segment.internal.store.jdbc.GuardSql.CEILING_COLUMNS;
import static dev.sleet.segment.internal.store.jdbc.GuardSql.GUARD_COLUMNS;

import dev.sleet.core.SetupException;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.Change;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.GuardRow;
import dev.sleet.segment.internal.store.GuardTables;
import dev.sleet.segment.internal.store.Locking;
import dev.sleet.segment.internal.store.jdbc.dialect.Fault;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The SQL for {@code id_guard} and {@code id_ceiling}. */
final class JdbcGuard implements GuardTables {
    // In a result, the guard's columns are followed by the clock, any counter and its ceiling, and the server's name.
    private static final int CLOCK_COLUMN = GuardSql.countOf(GUARD_COLUMNS) + 1;
    private static final int BEFORE_CEILING = CLOCK_COLUMN + GuardSql.countOf(SegmentCounters.COLUMNS);

    private static final String OF_GUARD = GuardSql.each(GUARD_COLUMNS, "g.%s", ", ");
    private static final String OF_COUNTER_AND_CEILING =
            GuardSql.each(SegmentCounters.COLUMNS, "s.%s", ", ") + ", " + GuardSql.each(CEILING_COLUMNS, "c.%s", ", ");
    private static final String CEILINGS = "SELECT " + CEILING_COLUMNS + " FROM id_ceiling";

    private final Session session;
    private final ServerFacts facts;
    private final SegmentCounters counters;

    JdbcGuard(Session session, ServerFacts facts) {
        this.session = session;
        this.facts = facts;
        this.counters = new SegmentCounters(session, facts);
    }

    @Override
    public GuardReading read() {
        return lockCounters(List.of(), Locking.WAIT).guard();
    }

    /**
     * What is known of the server may date from before a failover or a restore. So a query that fails on it is retried
     * without it, and a change of identity is confirmed with a freshly built expression.
     */
    @Override
    public LockedCounters lockCounters(List<String> names, Locking locking) {
        Optional<ServerFacts.Guard> known = facts.knownGuard();
        if (known.isPresent()) {
            try {
                LockedCounters found = query(known.get(), names, locking);
                GuardReading guard = found.guard();
                if (!guard.isOn() || Objects.equals(guard.server(), guard.row().server())) {
                    return found;
                }
            } catch (Session.Failed e) {
                if (Probe.saysNothingOfTheStatement(Fault.of(e)) || Fault.of(e) == Fault.READ_ONLY) {
                    throw e;
                }
                facts.forgetGuard();
                throw CounterSql.conflict("id_guard");
            }
        }
        return query(facts.probeGuard(session), names, locking);
    }

    private LockedCounters query(ServerFacts.Guard known, List<String> names, Locking locking) {
        if (!known.access().canRead()) {
            return new LockedCounters(GuardReading.unreadable(known.access()), counters.lock(names, locking), Map.of());
        }
        String sql = "SELECT " + OF_GUARD + ", (" + session.dialect().clockQuery() + "), ";
        String name = known.name().columns();
        int beforeName = names.isEmpty() ? CLOCK_COLUMN : BEFORE_CEILING + GuardSql.countOf(CEILING_COLUMNS);
        // The lock is taken in the subquery, so that it covers the counters alone and not the row that all share.
        sql += names.isEmpty()
                ? name + " FROM id_guard g"
                : OF_COUNTER_AND_CEILING + ", " + name + " FROM id_guard g LEFT JOIN ("
                        + counters.lockingSelect(names.size(), locking)
                        + ") s ON 1 = 1 LEFT JOIN id_ceiling c ON c.name = s.name";
        List<CounterRow> locked = new ArrayList<>();
        Map<String, CeilingRow> ceilings = new HashMap<>();
        List<GuardReading> readings = session.query(
                session.dialect().forPrimary(sql),
                row -> {
                    if (!names.isEmpty() && row.getString(CLOCK_COLUMN + 1) != null) {
                        locked.add(SegmentCounters.read(row, CLOCK_COLUMN));
                    }
                    if (!names.isEmpty() && row.getString(BEFORE_CEILING + 1) != null) {
                        CeilingRow ceiling = GuardSql.ceilingRow(row, BEFORE_CEILING);
                        ceilings.put(ceiling.name(), ceiling);
                    }
                    return new GuardReading(
                            known.access(),
                            GuardSql.guardRow(row),
                            known.name().read(session, row, beforeName),
                            row.getLong(CLOCK_COLUMN));
                },
                names.toArray());
        if (readings.isEmpty()) {
            facts.forgetGuard();
            throw CounterSql.conflict("id_guard");
        }
        return new LockedCounters(readings.get(0), CounterSql.exactly(names, locked), ceilings);
    }

    @Override
    public Map<String, CeilingRow> ceilings(List<String> names) {
        if (names.isEmpty() || !canRead()) {
            return Map.of();
        }
        String sql = CEILINGS + " WHERE name IN " + CounterSql.places(names.size());
        return session.query(sql, row -> GuardSql.ceilingRow(row, 0), names.toArray()).stream()
                .collect(Collectors.toMap(CeilingRow::name, row -> row));
    }

    @Override
    public List<CeilingRow> uncovered(long nowMillis, int limit) {
        String sql = CEILINGS + " WHERE uncovered_until > ? ORDER BY name LIMIT ?";
        return canRead() ? session.query(sql, row -> GuardSql.ceilingRow(row, 0), nowMillis, limit) : List.of();
    }

    @Override
    public void replace(GuardRow read, GuardRow next) {
        String others = GUARD_COLUMNS.substring(GUARD_COLUMNS.indexOf(' ') + 1);
        String sql = "UPDATE id_guard SET server_identity = NULLIF(?, ''), " + GuardSql.each(others, "%s = ?", ", ")
                + " WHERE COALESCE(server_identity, '') = ? AND " + GuardSql.each(others, "%s = ?", " AND ");
        Object[] values = Stream.of(next, read)
                .flatMap(row -> GuardSql.values(row).stream())
                .toArray();
        if (!next.equals(read) && session.update(sql, values) != 1) {
            throw CounterSql.conflict("id_guard");
        }
    }

    @Override
    public void writeCeilings(List<Change<CeilingRow>> changes) {
        List<String> columns = GuardSql.namesOf(CEILING_COLUMNS);
        RowUpdate update = new RowUpdate("id_ceiling", "name", afterName(columns));
        List<CeilingRow> added = new ArrayList<>();
        for (Change<CeilingRow> change : changes) {
            CeilingRow read = change.read();
            if (read == null) {
                added.add(change.next());
            } else {
                update.add(read.name(), afterName(GuardSql.values(read)), afterName(GuardSql.values(change.next())));
            }
        }
        update.run(session);
        if (!added.isEmpty()) {
            insert(added);
        }
    }

    @Override
    public void shutOutOldReaders() {
        if (session.update("UPDATE id_schema SET oldest_reader = 2 WHERE version = 2") != 1) {
            throw new SetupException("Migration V2 was cut short. Call db.migrate(), or run `sleet migrate`.");
        }
    }

    private void insert(List<CeilingRow> rows) {
        String places = CounterSql.places(GuardSql.countOf(CEILING_COLUMNS));
        String into = "id_ceiling (" + CEILING_COLUMNS + ") VALUES "
                + String.join(", ", Collections.nCopies(rows.size(), places));
        Object[] values =
                rows.stream().flatMap(row -> GuardSql.values(row).stream()).toArray();
        if (session.update(session.dialect().insertIfAbsent(into, "name"), values) != rows.size()) {
            throw CounterSql.conflict("id_ceiling");
        }
    }

    private static <T> List<T> afterName(List<T> ceilingColumns) {
        return ceilingColumns.subList(1, ceilingColumns.size());
    }

    private boolean canRead() {
        return facts.knownGuard()
                .orElseGet(() -> facts.probeGuard(session))
                .access()
                .canRead();
    }
}
