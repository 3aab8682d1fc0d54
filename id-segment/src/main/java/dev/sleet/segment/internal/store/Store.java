package dev.sleet.segment.internal.store;

import dev.sleet.segment.DatabaseStatus;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Runs transactions. What they decide is written once, against {@link Tables}, for every database. */
public interface Store {

    /** Work in one queue never waits for work in another. */
    enum Queue {
        LEASE,
        LANE,
        KEYS,

        /**
         * The failover guard's own. The caller waits two seconds at most, though the transaction may commit later. It is
         * tried once, passes the breaker, and fails on a read-only server, so that the next one looks for the primary.
         */
        GUARD
    }

    /**
     * Starts a transaction. The future succeeds only after the commit, and fails with an {@code IdException} otherwise.
     * A failed transaction may still have committed, and {@code work} may run more than once.
     */
    <T> CompletableFuture<T> transact(Queue queue, Function<Tables, T> work);

    /** Keeps a thread ready for a queue that is seldom used, but urgent when it is. Not every store has threads. */
    default void keepReady(Queue queue) {}

    CompletableFuture<?> migrate();

    DatabaseStatus.Breaker breaker();

    /** Lets running transactions end, and closes the store's own connections. Requests fail until {@link #resume}. */
    default void suspend() {}

    default void resume() {}

    void close();
}
