package dev.sleet.segment.internal.store.memory;

import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.segment.DatabaseStatus;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** A store for tests and simulations, which runs each transaction at once on the calling thread. */
public final class MemoryStore implements Store {
    /** The longest span of commits that {@link #failOver} and {@link #restore} can lose. */
    public static final Duration LONGEST_LOSS = Duration.ofHours(1);

    private final ReentrantLock lock = new ReentrantLock();
    private final Journal journal;
    private final MemoryTables tables;
    private volatile boolean reachable = true;

    /** Creates a store that never loses a write, and so has its failover guard switched off. */
    public MemoryStore(InstantSource clock) {
        this(clock, new Journal(() -> 0, Duration.ZERO), false);
    }

    private MemoryStore(InstantSource clock, Journal journal, boolean guarded) {
        this.journal = journal;
        this.tables = new MemoryTables(clock, journal, guarded);
    }

    /** Returns a guarded store that can be told to lose writes. {@code trueMillis} is a clock that is never stepped. */
    public static MemoryStore withReplica(InstantSource clock, LongSupplier trueMillis) {
        return new MemoryStore(clock, new Journal(trueMillis, LONGEST_LOSS), true);
    }

    public void setReachable(boolean reachable) {
        this.reachable = reachable;
    }

    /** Returns the state of the rows so long ago, as a replica or a backup would have it. */
    public Journal.State state(Duration ago) {
        return locked(() -> journal.state(ago));
    }

    /** Puts another server in this one's place, which lacks the latest commits. Returns how many writes were lost. */
    public int failOver(Duration lost) {
        return locked(() -> start(true, journal.state(lost)));
    }

    /** Starts a server on a state of the rows, and returns how many writes were lost. */
    public int start(boolean isAnotherServer, Journal.State state) {
        return locked(() -> {
            tables.guard().start(isAnotherServer);
            return journal.goTo(state);
        });
    }

    /** Loses the latest commits while the server runs, and returns how many writes that was. */
    public int restore(Duration lost) {
        return locked(() -> journal.goTo(journal.state(lost)));
    }

    @Override
    public <T> CompletableFuture<T> transact(Queue queue, Function<Tables, T> work) {
        if (!reachable) {
            return CompletableFuture.failedFuture(
                    new UnavailableException("The in-memory database is stopped. Call ManualTime.startDatabase()."));
        }
        return locked(() -> {
            try {
                T result = work.apply(tables);
                journal.commit();
                return CompletableFuture.completedFuture(result);
            } catch (IdException e) {
                return CompletableFuture.failedFuture(e);
            } finally {
                journal.rollBack();
            }
        });
    }

    @Override
    public CompletableFuture<?> migrate() {
        return CompletableFuture.completedFuture(true);
    }

    @Override
    public DatabaseStatus.Breaker breaker() {
        return DatabaseStatus.Breaker.CLOSED;
    }

    @Override
    public void close() {}

    private <T> T locked(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }
}
