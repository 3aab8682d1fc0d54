package dev.sleet.core;

import dev.sleet.core.internal.Require;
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
     * Returns an ID that is larger than all that this generator has returned before.
     *
     * @throws IdException if no ID can be issued
     */
    long nextId();

    /**
     * Returns {@code count} rising IDs. They need not be consecutive, and other threads' IDs may lie between them. If
     * the call fails, the IDs that it had drawn are never issued.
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
