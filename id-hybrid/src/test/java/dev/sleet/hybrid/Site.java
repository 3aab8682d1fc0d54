package dev.sleet.hybrid;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.internal.store.WorkerRow;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import dev.sleet.testkit.SteppedClock;
import dev.sleet.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** A real, migrated database for one test, and all that the test opens on it. */
final class Site implements AutoCloseable {
    /** A deadline that a loaded machine can meet, for tests that are not about deadlines. */
    static final Duration PATIENCE = Duration.ofSeconds(60);

    final TestDatabase sql;
    final IdDatabase db;
    final SteppedClock clock = new SteppedClock();
    final EventLog events = new EventLog();
    private final Deque<Runnable> closers = new ConcurrentLinkedDeque<>();
    private Connection reader;

    Site(Engine engine) {
        sql = engine.create();
        db = connect(sql.url());
        db.migrate();
    }

    static ConditionFactory eventually() {
        return Awaitility.await()
                .atMost(PATIENCE)
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25));
    }

    IdDatabase connect(String url) {
        IdDatabase opened = IdDatabase.connect(url, sql.user(), sql.password());
        closers.push(opened::close);
        return opened;
    }

    Relay relay() {
        Relay relay = sql.relay();
        closers.push(relay::close);
        return relay;
    }

    IdDatabase connect(Relay relay) {
        return connect(sql.urlThrough(relay));
    }

    HybridIdGenerator.Builder builder() {
        return builder(db);
    }

    HybridIdGenerator.Builder builder(IdDatabase database) {
        return HybridIdGenerator.builder(database).clock(clock).listener(events).callTimeout(PATIENCE);
    }

    /** Returns a builder for a generator that renews every few milliseconds. */
    HybridIdGenerator.Builder eager(IdDatabase database) {
        return builder(database).renewEvery(Duration.ofMillis(50));
    }

    /** Steps the clock back an hour, and draws until an ID comes from a segment. */
    long fallBack(HybridIdGenerator ids) {
        clock.step(Duration.ofHours(-1));
        return drawUntilSegment(ids);
    }

    static long drawUntilSegment(HybridIdGenerator ids) {
        return eventually().until(ids::nextId, id -> ids.layout().decode(id).fromSegment());
    }

    /** Waits until the only lease is renewed again. */
    void awaitRenewal() {
        long until = worker().untilMillis();
        eventually().until(() -> worker().untilMillis() > until);
    }

    void awaitRelease() {
        eventually().untilAsserted(() -> assertThat(workers()).allMatch(row -> row.token() == null));
    }

    long laneCounter() {
        return sql.queryLong("SELECT next_value FROM id_segment WHERE name = '@default'");
    }

    /** Reads the only worker row with SQL of its own, so that a fault in Sleet's cannot hide itself. */
    WorkerRow worker() {
        List<WorkerRow> rows = workers();
        if (rows.size() != 1) {
            throw new AssertionError("Expected one worker row, but found " + rows);
        }
        return rows.get(0);
    }

    List<WorkerRow> workers() {
        try (Statement statement = reader().createStatement();
                ResultSet row = statement.executeQuery("SELECT * FROM id_worker ORDER BY namespace, worker_id")) {
            List<WorkerRow> rows = new ArrayList<>();
            while (row.next()) {
                rows.add(new WorkerRow(
                        row.getInt("worker_id"),
                        row.getString("token"),
                        row.getString("holder"),
                        row.getLong("reserved_from"),
                        row.getLong("reserved_until"),
                        row.getLong("last_seen"),
                        row.getLong("skew_ms")));
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        try (TestDatabase dropped = sql;
                Connection closed = reader) {
            closers.forEach(Runnable::run);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Tests poll the rows, and a login costs far more than a query. */
    private Connection reader() throws SQLException {
        if (reader == null) {
            reader = sql.connect();
        }
        return reader;
    }
}
