package dev.sleet.segment.internal.runtime;

import dev.sleet.core.ClosedException;
import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.UnexpectedException;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;

/** Starts transactions on a store, and waits for them. */
public final class Transactions {
    /** The longest that start-up and other one-off calls wait for a reply. */
    public static final Duration REPLY_TIMEOUT = Duration.ofSeconds(10);

    private static final Duration MIGRATION_TIMEOUT = Duration.ofMinutes(1);

    private final Store store;
    private final Timeline timeline;
    private final Lifecycle lifecycle;

    public Transactions(Store store, Timeline timeline, Lifecycle lifecycle) {
        this.store = store;
        this.timeline = timeline;
        this.lifecycle = lifecycle;
    }

    /** Returns the typed error behind a failed future. */
    public static IdException failureOf(Throwable thrown) {
        Throwable cause =
                thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
        if (cause instanceof IdException typed) {
            return typed;
        }
        if (FullHeap.errorBehind(cause) instanceof OutOfMemoryError error) {
            return new UnexpectedException(
                    "The JVM ran out of memory during a database request (" + error.getMessage()
                            + "). Sleet resumes once there is room. Find what fills the heap, or enlarge it.",
                    cause);
        }
        return new UnexpectedException(
                "A database request met a bug in Sleet, in a driver or in a data source (" + cause
                        + "). Report it with this stack trace.",
                cause);
    }

    /** Starts a transaction. The future completes after its commit, or with an {@link IdException}. */
    public <T> CompletableFuture<T> start(Store.Queue queue, Function<Tables, T> work) {
        if (lifecycle.isClosed()) {
            return CompletableFuture.failedFuture(Lifecycle.closedError());
        }
        if (lifecycle.isSuspended()) {
            return CompletableFuture.failedFuture(Lifecycle.suspendedError());
        }
        try {
            return store.transact(queue, work);
        } catch (RuntimeException | Error e) {
            return CompletableFuture.failedFuture(failureOf(e));
        }
    }

    /** Starts the lane's thread ahead of its first request. */
    public void keepLaneReady() {
        store.keepReady(Store.Queue.LANE);
    }

    /** Runs a transaction and waits for it. */
    public <T> T call(Store.Queue queue, Function<Tables, T> work) {
        return await(start(queue, work), REPLY_TIMEOUT);
    }

    /** Returns the future's result, or throws an {@link IdException}. */
    public <T> T await(CompletableFuture<T> reply, Duration timeout) {
        timeline.await(reply, timeout.toNanos());
        if (!reply.isDone()) {
            throw new UnavailableException(
                    IdException.Reason.TIMEOUT,
                    "The database gave no answer in " + timeout.toSeconds() + " s.",
                    "Check its load and the network.",
                    null);
        }
        try {
            return reply.join();
        } catch (CompletionException e) {
            throw failureOf(e);
        }
    }

    /**
     * Runs the migrations that are missing, and waits for them.
     *
     * @throws ClosedException if the database is closed
     */
    public void migrate() {
        if (lifecycle.isClosed()) {
            throw Lifecycle.closedError();
        }
        await(store.migrate(), MIGRATION_TIMEOUT);
    }
}
