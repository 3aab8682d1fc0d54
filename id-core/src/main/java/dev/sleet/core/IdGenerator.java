package dev.sleet.core;

import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.WaitQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A source of unique, rising, positive IDs. Sleet's generators are safe to share between threads: if one call returns
 * before another begins, the later one gets larger IDs.
 */
@FunctionalInterface
public interface IdGenerator {

    /** The most IDs that one call of {@link #nextIds} returns. */
    int MAX_BATCH = 1_000_000;

    /**
     * Returns an ID that is larger than all that this generator has returned before. If it has to wait, an interrupt ends
     * the wait with an {@link UnavailableException}, and the thread keeps its interrupt flag.
     *
     * @throws IdException if no ID can be issued
     */
    long nextId();

    /**
     * Returns {@code count} rising IDs. They need not be consecutive, and other threads' IDs may lie between them. A
     * call on a key that fails uses up none of the key's values.
     *
     * @throws IllegalArgumentException if {@code count} is negative or above {@link #MAX_BATCH}
     * @throws IdException if not all of them can be issued
     */
    default long[] nextIds(int count) {
        long[] ids = new long[Require.batchSize(count)];
        for (int i = 0; i < count; i++) {
            ids[i] = nextId();
        }
        return ids;
    }

    /**
     * As {@link #nextId}, but Sleet's generators never make the calling thread wait. The future is already complete if
     * an ID was in memory. Otherwise it completes on one of Sleet's threads, when the database replies or, with an
     * {@link IdException}, when the call timeout ends; so what is chained to it must not block. A callback on the future
     * itself receives that exception as it is, not wrapped in a {@code CompletionException}.
     *
     * <p>The default implementation calls {@link #nextId}, which suits a generator that never waits.
     */
    default CompletableFuture<Long> nextIdAsync() {
        return WaitQueue.outcomeOf(this::nextId);
    }

    /**
     * As {@link #nextIds}, in the way of {@link #nextIdAsync}.
     *
     * @throws IllegalArgumentException if {@code count} is negative or above {@link #MAX_BATCH}
     */
    default CompletableFuture<long[]> nextIdsAsync(int count) {
        Require.batchSize(count);
        return WaitQueue.outcomeOf(() -> nextIds(count));
    }

    /** Returns a generator for tests that counts up from {@code first}. It stores nothing. */
    static IdGenerator sequential(long first) {
        AtomicLong last = new AtomicLong(Require.between("first", first, 1, Long.MAX_VALUE) - 1);
        return () -> last.updateAndGet(id -> {
            if (id == Long.MAX_VALUE) {
                throw new ExhaustedException("The sequence has reached " + id + ". Start it lower.");
            }
            return id + 1;
        });
    }
}
