package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.IdLayout;
import dev.sleet.core.SetupException;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.store.CounterTable;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.NamespaceRow;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.WorkerRow;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The SQL for namespaces and workers. Columns are always named, so a newer schema may add more. */
final class JdbcTables implements Tables {
    private static final String NAMESPACE_COLUMNS =
            "name, epoch_ms, time_bits, worker_bits, sequence_bits, lane_workers, held_until";
    private static final String WORKER_COLUMNS =
            "worker_id, token, holder, reserved_from, reserved_until, last_seen, skew_ms";
    private static final String NAMESPACES = "SELECT " + NAMESPACE_COLUMNS + " FROM id_namespace";
    private static final String WORKERS = "SELECT " + WORKER_COLUMNS + " FROM id_worker WHERE namespace = ?";

    private final Session session;

    JdbcTables(Session session) {
        this.session = session;
    }

    @Override
    public long clockMillis() {
        return session.query(session.dialect().clockQuery(), row -> row.getLong(1))
                .get(0);
    }

    @Override
    public void checkSchema() {
        counters(CounterTable.ID_SEGMENT).check();
        session.execute(NAMESPACES + " WHERE 1 = 0");
        session.execute("SELECT namespace, " + WORKER_COLUMNS + " FROM id_worker WHERE 1 = 0");
    }

    @Override
    public List<String> durabilityRisks() {
        return Durability.risks(session);
    }

    @Override
    public Counters counters(CounterTable table) {
        return switch (table) {
            case ID_SEGMENT -> new SegmentCounters(session);
            case LEAF_ALLOC -> new LeafCounters(session);
        };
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
                        .insertIfAbsent("id_namespace (" + NAMESPACE_COLUMNS + ") VALUES (?, ?, ?, ?, ?, ?, ?)"),
                row.name(),
                layout.epoch().toEpochMilli(),
                layout.timeBits(),
                layout.workerBits(),
                layout.sequenceBits(),
                layout.laneWorkers(),
                row.heldUntil());
    }

    @Override
    public void holdWorkers(String namespace, long until) {
        session.update(
                "UPDATE id_namespace SET held_until = ? WHERE name = ? AND held_until < ?", until, namespace, until);
    }

    @Override
    public List<WorkerRow> workers(String namespace) {
        return session.query(WORKERS + " ORDER BY worker_id", JdbcTables::workerRow, namespace);
    }

    @Override
    public Optional<WorkerRow> lockWorker(String namespace, int workerId) {
        String sql = session.dialect().locking(WORKERS + " AND worker_id = ?");
        return session.query(sql, JdbcTables::workerRow, namespace, workerId).stream()
                .findFirst();
    }

    @Override
    public boolean insertWorker(String namespace, WorkerRow row) {
        String into =
                "id_worker (token, holder, reserved_from, reserved_until, last_seen, skew_ms, namespace, worker_id)"
                        + " VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        return write(session.dialect().insertIfAbsent(into), namespace, row) == 1;
    }

    @Override
    public void updateWorker(String namespace, WorkerRow row) {
        String sql = "UPDATE id_worker SET token = ?, holder = ?, reserved_from = ?, reserved_until = ?, last_seen = ?,"
                + " skew_ms = ? WHERE namespace = ? AND worker_id = ?";
        write(sql, namespace, row);
    }

    private int write(String sql, String namespace, WorkerRow row) {
        return session.update(
                sql,
                row.token(),
                row.holder(),
                row.from(),
                row.until(),
                row.lastSeen(),
                row.skewMillis(),
                namespace,
                row.workerId());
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
