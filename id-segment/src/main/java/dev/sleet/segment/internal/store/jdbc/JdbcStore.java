package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.ClosedException;
import dev.sleet.core.SetupException;
import dev.sleet.core.internal.Timeline;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.DatabaseStatus;
import dev.sleet.segment.internal.runtime.DaemonThreads;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.sql.Connection;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A store on a real database. Each queue has its own threads, and there is a connection for every thread. */
public final class JdbcStore implements Store {
    public static final int DEFAULT_CONNECTIONS = 6;

    private static final Duration CLOSE_PATIENCE = Duration.ofMillis(600);
    private static final Pattern SQLITE_WITHOUT_FILE =
            Pattern.compile("^jdbc:sqlite:(file:)?(:memory:|\\?|$)|\\?(.*&)?mode=memory");

    private final Pool pool;
    private final DaemonThreads threads;
    private final Resilience resilience = new Resilience(Timeline.system());
    private final Map<Queue, ExecutorService> executors = new EnumMap<>(Queue.class);
    private volatile boolean closed;

    private JdbcStore(Pool pool, DaemonThreads threads, int connections) {
        this.pool = pool;
        this.threads = threads;
        for (Queue queue : Queue.values()) {
            int size = queue == Queue.KEYS ? Math.max(1, connections - 2) : 1;
            ThreadPoolExecutor executor = new ThreadPoolExecutor(
                    size,
                    size,
                    1,
                    TimeUnit.MINUTES,
                    new LinkedBlockingQueue<>(),
                    threads.named(queue.name().toLowerCase(Locale.ROOT)));
            executor.allowCoreThreadTimeOut(true);
            executors.put(queue, executor);
        }
    }

    public static JdbcStore connect(String jdbcUrl, @Nullable String user, @Nullable String password, int connections) {
        String url = UserText.trim(jdbcUrl);
        Dialect dialect = Dialect.ofUrl(url);
        if (dialect == Dialect.SQLITE && SQLITE_WITHOUT_FILE.matcher(url).find()) {
            throw new SetupException("The SQLite URL names no file. Name one, or use IdDatabase.inMemory() in tests.");
        }
        DriverSource source = new DriverSource(dialect, url, user, password);
        // Tried directly, because a pool would hide a wrong password behind its timeout.
        new Resilience(Timeline.system()).call(() -> {
            try (Connection connection = source.getConnection()) {
                return connection.isClosed();
            }
        });
        DaemonThreads threads = new DaemonThreads();
        return new JdbcStore(new OwnPool(dialect, source, connections, threads), threads, connections);
    }

    public static JdbcStore borrowing(DataSource source) {
        return new JdbcStore(new BorrowedPool(source), new DaemonThreads(), DEFAULT_CONNECTIONS);
    }

    @Override
    public <T> CompletableFuture<T> transact(Queue queue, Function<Tables, T> work) {
        return submit(queue, session -> session.inTransaction(() -> work.apply(new JdbcTables(session))));
    }

    @Override
    public CompletableFuture<?> migrate() {
        return submit(Queue.KEYS, Migrations::apply);
    }

    private <T> CompletableFuture<T> submit(Queue queue, Pool.Work<T> work) {
        try {
            return CompletableFuture.supplyAsync(
                    () -> resilience.call(() -> {
                        if (closed) {
                            throw closedError();
                        }
                        return pool.use(work);
                    }),
                    executors.get(queue));
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(closedError());
        }
    }

    @Override
    public DatabaseStatus.Breaker breaker() {
        return resilience.state();
    }

    @Override
    public void close() {
        closed = true;
        executors.values().forEach(executor -> executor.shutdownNow().forEach(Runnable::run));
        // On a thread of its own, because the pool waits for connections that a dead server leaves hanging.
        threads.named("close").newThread(pool::close).start();
        threads.awaitEnd(CLOSE_PATIENCE);
    }

    private static ClosedException closedError() {
        return new ClosedException("The IdDatabase was closed before the request ran.");
    }
}
