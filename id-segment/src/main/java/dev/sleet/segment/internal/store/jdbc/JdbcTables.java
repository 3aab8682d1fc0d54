package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.IdLayout;
import dev.sleet.core.SetupException;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.GuardTables;
import dev.sleet.segment.internal.store.KeyIndex;
import dev.sleet.segment.internal.store.NamespaceRow;
import dev.sleet.segment.internal.store.NumberRows;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.WorkerRow;
import dev.sleet.segment.internal.store.jdbc.dialect.Fault;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The SQL for namespaces and workers. Columns are always named, so a newer schema may add more. */
final class JdbcTables implements Tables {
    private static final String NAMESPACE_COLUMNS =
            "name, epoch_ms, time_bits, worker_bits, sequence_bits, lane_workers, held_until";
    private static final String WORKER_COLUMNS =
            "worker_id, token, holder, reserved_from, reserved_until, last_seen, skew_ms";
    private static final String NAMESPACES = "SELECT " + NAMESPACE_COLUMNS + " FROM id_namespace";
    private static final String WORKERS = "SELECT " + WORKER_COLUMNS + " FROM id_worker WHERE namespace = ?";

    private final Session session;
    private final LeafCounters leafCounters;

    JdbcTables(Session session) {
        this.session = session;
        this.leafCounters = new LeafCounters(session);
    }

    @Override
    public long clockMillis() {
        return session.query(session.dialect().clockQuery(), row -> row.getLong(1))
                .get(0);
    }

    @Override
    public void checkSchema() {
        Migrations.check(session);
        counters(CounterTable.ID_SEGMENT).check();
        session.execute(NAMESPACES + " WHERE 1 = 0");
        session.execute("SELECT namespace, " + WORKER_COLUMNS + " FROM id_worker WHERE 1 = 0");
    }

    @Override
    public void checkPrivileges() {
        Privileges.check(session);
    }

    @Override
    public List<String> durabilityRisks() {
        Optional<List<String>> risks = Probe.answer(session, session.dialect()::durabilityRisks);
        if (risks.isEmpty()) {
            LoggerFactory.getLogger("dev.sleet")
                    .info("The database does not show its settings, so Sleet cannot check that it keeps every commit.");
        }
        return risks.orElse(List.of());
    }

    @Override
    public Counters counters(CounterTable table) {
        return switch (table) {
            case ID_SEGMENT -> new SegmentCounters(session);
            case LEAF_ALLOC -> leafCounters;
        };
    }

    @Override
    public NumberRows numbers() {
        return new JdbcNumberRows(session);
    }

    @Override
    public KeyIndex keyIndex() {
        return new SegmentCounters(session);
    }

    @Override
    public GuardTables guard() {
        return new JdbcGuard(session);
    }

    @Override
    public boolean mayUpdate(String table) {
        return Privileges.mayUpdate(session, table);
    }

    @Override
    public boolean lacks(CounterTable table) {
        return isAbsent(table.tableName()) && (table == CounterTable.LEAF_ALLOC || isAbsent("id_schema"));
    }

    private boolean isAbsent(String table) {
        String sql = "SELECT 1 FROM " + table + " WHERE 1 = 0";
        return Probe.refusal(session, sql).equals(Optional.of(Fault.SCHEMA));
    }

    @Override
    public Optional<Duration> sinceLeafLastChanged() {
        // The driver shifts both times by the same zone, whichever that is.
        String sql = "SELECT update_time, CURRENT_TIMESTAMP FROM leaf_alloc WHERE update_time IS NOT NULL"
                + " ORDER BY update_time DESC LIMIT 1";
        return Probe.rows(
                        session,
                        sql,
                        row -> Duration.between(
                                row.getTimestamp(1).toInstant(),
                                row.getTimestamp(2).toInstant()))
                .flatMap(ages -> ages.stream().findFirst());
    }

    @Override
    public RuntimeException conflict(String table) {
        return CounterSql.conflict(table);
    }

    @Override
    public List<NamespaceRow> namespaces() {
        return session.query(NAMESPACES + " ORDER BY name", JdbcTables::namespaceRow);
    }

    @Override
    public Optional<NamespaceRow> namespace(String name) {
        return session.query(NAMESPACES + " WHERE name = ?", JdbcTables::namespaceRow, name).stream()
                .findFirst();
    }

    @Override
    public void insertNamespace(NamespaceRow row) {
        IdLayout layout = row.layout();
        session.update(
                session.dialect()
                        .insertIfAbsent(
                                "id_namespace (" + NAMESPACE_COLUMNS + ") VALUES (?, ?, ?, ?, ?, ?, ?)", "name"),
                row.name(),
                layout.epoch().toEpochMilli(),
                layout.timeBits(),
                layout.workerBits(),
                layout.sequenceBits(),
                layout.laneWorkers(),
                row.heldUntilMillis());
    }

    @Override
    public void holdWorkers(String namespace, long untilMillis) {
        session.update(
                "UPDATE id_namespace SET held_until = ? WHERE name = ? AND held_until < ?",
                untilMillis,
                namespace,
                untilMillis);
    }

    @Override
    public List<WorkerRow> workers(String namespace) {
        return session.query(WORKERS + " ORDER BY worker_id", JdbcTables::workerRow, namespace);
    }

    @Override
    public Optional<WorkerRow> lockWorker(String namespace, int workerId) {
        String sql = session.locking(WORKERS + " AND worker_id = ?");
        return session.query(sql, JdbcTables::workerRow, namespace, workerId).stream()
                .findFirst();
    }

    @Override
    public boolean insertWorker(String namespace, WorkerRow row) {
        String into =
                "id_worker (token, holder, reserved_from, reserved_until, last_seen, skew_ms, namespace, worker_id)"
                        + " VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        return session.update(
                        session.dialect().insertIfAbsent(into, "namespace, worker_id"),
                        valuesOf(namespace, row).toArray())
                == 1;
    }

    @Override
    public boolean replaceWorker(String namespace, WorkerRow read, WorkerRow next) {
        String sql = "UPDATE id_worker SET token = ?, holder = ?, reserved_from = ?, reserved_until = ?, last_seen = ?,"
                + " skew_ms = ? WHERE namespace = ? AND worker_id = ?"
                + " AND COALESCE(token, '') = ? AND reserved_from = ? AND reserved_until = ?";
        List<@Nullable Object> values = valuesOf(namespace, next);
        values.addAll(List.of(Objects.requireNonNullElse(read.token(), ""), read.fromMillis(), read.untilMillis()));
        // A driver that is set to count changed rows would report none for a write that changes nothing.
        return next.equals(read) || session.update(sql, values.toArray()) == 1;
    }

    private static List<@Nullable Object> valuesOf(String namespace, WorkerRow row) {
        return new ArrayList<>(Arrays.<@Nullable Object>asList(
                row.token(),
                row.holder(),
                row.fromMillis(),
                row.untilMillis(),
                row.lastSeenMillis(),
                row.skewMillis(),
                namespace,
                row.workerId()));
    }

    private static NamespaceRow namespaceRow(ResultSet row) throws SQLException {
        String name = row.getString(1);
        try {
            Instant epoch = Instant.ofEpochMilli(row.getLong(2));
            IdLayout layout = new IdLayout(epoch, row.getInt(3), row.getInt(4), row.getInt(5), row.getInt(6));
            return new NamespaceRow(name, layout, row.getLong(7));
        } catch (IllegalArgumentException e) {
            throw new SetupException(
                    "The row " + UserText.quote(name) + " of id_namespace is damaged: " + e.getMessage() + ".", e);
        }
    }

    private static WorkerRow workerRow(ResultSet row) throws SQLException {
        return new WorkerRow(
                row.getInt(1),
                row.getString(2),
                row.getString(3),
                row.getLong(4),
                row.getLong(5),
                row.getLong(6),
                row.getLong(7));
    }
}
