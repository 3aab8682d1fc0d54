package dev.sleet.segment.internal.store.memory;

import dev.sleet.core.IdException;
import dev.sleet.segment.DatabaseStatus;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/**
 * A store for tests and simulations, which runs each transaction at once on the calling thread. It has no rollback:
 * Sleet's transactions throw only before they write.
 */
public final class MemoryStore implements Store {
    private final ReentrantLock lock = new ReentrantLock();
    private final MemoryTables tables;

    public MemoryStore(InstantSource clock) {
        this.tables = new MemoryTables(clock);
    }

    @Override
    public <T> CompletableFuture<T> transact(Queue queue, Function<Tables, T> work) {
        lock.lock();
        try {
            return CompletableFuture.completedFuture(work.apply(tables));
        } catch (IdException e) {
            return CompletableFuture.failedFuture(e);
        } finally {
            lock.unlock();
        }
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
}
