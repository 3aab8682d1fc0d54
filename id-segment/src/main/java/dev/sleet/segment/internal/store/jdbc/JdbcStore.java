package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.IdException.Reason;
import dev.sleet.core.SetupException;
import dev.sleet.core.internal.Timeline;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.DatabaseStatus;
import dev.sleet.segment.internal.runtime.DaemonThreads;
import dev.sleet.segment.internal.runtime.FullHeap;
import dev.sleet.segment.internal.runtime.Workers;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.jdbc.dialect.Dialect;
import dev.sleet.segment.internal.store.jdbc.dialect.DriverErrors;
import dev.sleet.segment.internal.store.jdbc.dialect.Limits;
import java.lang.invoke.MethodHandles;
import java.sql.Connection;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A store on a real database. Each queue has its own threads, and there is a connection for every thread.
 *
 * <p>A request waits for one of its queue's {@link Workers}, passes the retries and the breaker of {@link Resilience},
 * gets a connection from {@link Sessions}, and runs as a transaction of a {@link Session}.
 */
public final class JdbcStore implements Store {
    public static final int DEFAULT_CONNECTIONS = 6;

    /** One connection is kept for leases and one for lanes. Keys share the rest. */
    private static final int RESERVED_CONNECTIONS = 2;

    private static final Duration CLOSE_PATIENCE = Duration.ofMillis(600);

    static {
        FullHeap.loadAhead(MethodHandles.lookup(), DriverErrors.class, Locks.class, Secrets.class);
    }

    private final Sessions sessions;
    private final DaemonThreads threads;
    private final Resilience resilience = new Resilience(Timeline.system());
    private final Map<Queue, Workers> workers = new EnumMap<>(Queue.class);
    private final GuardQueue guardQueue;
    private volatile boolean closed;

    private JdbcStore(Pool pool, DaemonThreads threads, int connections) {
        this.sessions = new Sessions(pool, threads.named("commit"));
        this.threads = threads;
        this.guardQueue = new GuardQueue(sessions, threads.named("guard"));
        for (Queue queue : List.of(Queue.LEASE, Queue.LANE, Queue.KEYS)) {
            int size = queue == Queue.KEYS ? Math.max(1, connections - RESERVED_CONNECTIONS) : 1;
            workers.put(queue, new Workers(threads.named(queue.name().toLowerCase(Locale.ROOT)), size));
        }
    }

    public static JdbcStore connect(String jdbcUrl, @Nullable String user, @Nullable String password, int connections) {
        return connect(jdbcUrl, user, password, connections, Map.of());
    }

    /** Connects with further properties for the driver, which Sleet's own options outrank. */
    public static JdbcStore connect(
            String jdbcUrl,
            @Nullable String user,
            @Nullable String password,
            int connections,
            Map<String, String> driverOptions) {
        String url = UserText.trim(jdbcUrl);
        if (new JdbcUrl(url).isSqliteWithoutFile()) {
            String advice = "Name one, or use IdDatabase.inMemory() in tests.";
            throw new SetupException(Reason.BAD_FILE, "The SQLite URL names no file.", advice, null);
        }
        DriverSource source = new DriverSource(url, user, password, driverOptions);
        // Tried directly, because a pool would hide a wrong password behind its timeout.
        Dialect dialect = new Resilience(Timeline.system()).call(() -> {
            try (Connection connection = source.getConnection()) {
                return Dialect.of(connection);
            }
        });
        DaemonThreads threads = new DaemonThreads();
        return new JdbcStore(new OwnPool(dialect, source, connections, threads.named("pool")), threads, connections);
    }

    public static JdbcStore borrowing(DataSource source) {
        return new JdbcStore(new ApplicationPool(source), new DaemonThreads(), DEFAULT_CONNECTIONS);
    }

    @Override
    public <T> CompletableFuture<T> transact(Queue queue, Function<Tables, T> work) {
        if (queue == Queue.GUARD) {
            return guardQueue.submit(session -> session.inTransaction(() -> {
                T result = work.apply(new JdbcTables(session));
                session.requirePrimary();
                return result;
            }));
        }
        return submit(
                queue, Limits.ORDINARY, session -> session.inTransaction(() -> work.apply(new JdbcTables(session))));
    }

    @Override
    public void keepReady(Queue queue) {
        Optional.ofNullable(workers.get(queue)).ifPresent(Workers::keepOneThread);
    }

    @Override
    public CompletableFuture<?> migrate() {
        return submit(Queue.KEYS, Limits.MIGRATION, Migrations::apply);
    }

    private <T> CompletableFuture<T> submit(Queue queue, Limits limits, Sessions.Work<T> work) {
        return Objects.requireNonNull(workers.get(queue))
                .submit(() -> resilience.call(() -> {
                    if (closed) {
                        throw Workers.closedError();
                    }
                    return sessions.use(limits, work);
                }));
    }

    @Override
    public DatabaseStatus.Breaker breaker() {
        return resilience.state();
    }

    @Override
    public void suspend() {
        sessions.suspend();
    }

    @Override
    public void resume() {
        sessions.resume();
    }

    @Override
    public void close() {
        long startNanos = System.nanoTime();
        closed = true;
        guardQueue.close();
        workers.values().forEach(Workers::close);
        // Running transactions get half of the time, as the pool logs a stack trace for each one that it has to abort.
        long abortAtNanos = startNanos + CLOSE_PATIENCE.toNanos() / 2;
        guardQueue.awaitEnd(abortAtNanos);
        workers.values().forEach(queue -> queue.awaitEnd(abortAtNanos));
        threads.interrupt();
        // On a thread of its own, because the pool waits for connections that a dead server leaves hanging.
        threads.named("close").newThread(sessions::close).start();
        threads.awaitEnd(CLOSE_PATIENCE.minusNanos(System.nanoTime() - startNanos));
    }
}
