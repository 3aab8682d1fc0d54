package dev.sleet.segment.internal.runtime;

import dev.sleet.core.ClosedException;
import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** Starts transactions on a store, waits for them, and counts the segments that they grant. */
public final class Transactions {
    /** The longest that start-up and other one-off calls wait for a reply. */
    public static final Duration REPLY_TIMEOUT = Duration.ofSeconds(10);

    private static final Duration MIGRATION_TIMEOUT = Duration.ofMinutes(1);

    private final Store store;
    private final Timeline timeline;
    private final Lifecycle lifecycle;
    private final LongAdder grants = new LongAdder();
    private final LongAdder grantNanos = new LongAdder();

    Transactions(Store store, Timeline timeline, Lifecycle lifecycle) {
        this.store = store;
        this.timeline = timeline;
        this.lifecycle = lifecycle;
    }

    /** Returns the typed error behind a failed future. */
    public static IdException failureOf(Throwable thrown) {
        Throwable cause =
                thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
        return cause instanceof IdException typed
                ? typed
                : new UnavailableException("A database request failed: " + cause, cause);
    }

    /** Starts a transaction. The future completes after its commit, or with an {@link IdException}. */
    public <T> CompletableFuture<T> start(Store.Queue queue, Function<Tables, T> work) {
        if (lifecycle.isClosed()) {
            return CompletableFuture.failedFuture(Lifecycle.closedError());
        }
        try {
            return store.transact(queue, work);
        } catch (RuntimeException | Error e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Starts a transaction that grants segments, and adds as many to the status as its result holds. */
    public <T> CompletableFuture<T> grant(Store.Queue queue, Function<Tables, T> work, ToIntFunction<T> segments) {
        long sentAtNanos = timeline.nanoTime();
        return start(queue, work).thenApply(result -> {
            int count = segments.applyAsInt(result);
            grants.add(count);
            grantNanos.add(count * (timeline.nanoTime() - sentAtNanos));
            return result;
        });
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
                    "The database gave no answer in " + timeout.toSeconds() + " s. Check its load and the network.");
        }
        try {
            return reply.join();
        } catch (CompletionException e) {
            throw failureOf(e);
        }
    }

    /** @throws ClosedException if the database is closed */
    void migrate() {
        if (lifecycle.isClosed()) {
            throw Lifecycle.closedError();
        }
        await(store.migrate(), MIGRATION_TIMEOUT);
    }

    long grants() {
        return grants.sum();
    }

    Duration grantTime() {
        return Duration.ofNanos(grantNanos.sum());
    }
}
