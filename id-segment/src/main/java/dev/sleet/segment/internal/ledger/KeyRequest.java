package dev.sleet.segment.internal.ledger;

import dev.sleet.segment.internal.store.Overrides;
import org.jspecify.annotations.Nullable;

/**
 * A request for one segment of a counter.
 *
 * @param name the counter's row: a key, a Leaf tag, or {@link Names#periodOfNumber}
 * @param minStep the allocator's minimum step, which sets the least headroom unless the row has its own
 * @param createIfMissing whether a missing row is created at 1
 * @param series null unless the counter is one period of a number
 */
public record KeyRequest(
        String name,
        long minStep,
        boolean createIfMissing,
        @Nullable Series series,
        Sizer sizer) {
    /** Chooses a segment's size with the row locked, so that it can cover all who are waiting by then. */
    @FunctionalInterface
    public interface Sizer {
        /** Returns how many values to grant. It runs again if the transaction is retried. */
        long size(Overrides overrides, Room room);
    }

    /**
     * How many more values this region can issue.
     *
     * @param belowMaximum before the key is exhausted; no grant passes this
     * @param belowSafeValue before the key is uncovered; {@link Long#MAX_VALUE} while the guard is off. A grant may pass it
     */
    public record Room(long belowMaximum, long belowSafeValue) {}

    /**
     * What the periods of a number share. Their settings are those of the row {@link Names#settingsOfNumber}, which is
     * created with the first period.
     *
     * @param leastHeadroom in place of a key's million
     * @param earliestUseMillis the earliest time, on the database's clock, at which any process may have loaded this
     *     period. If the row is missing and the server has changed since, it may have been lost, and so starts a headroom
     *     up. {@link Long#MAX_VALUE} if there is no such time
     */
    public record Series(long leastHeadroom, long earliestUseMillis) {}

    /** Returns a request for a plain key. */
    public static KeyRequest of(String key, long minStep, boolean createIfMissing, Sizer sizer) {
        return new KeyRequest(key, minStep, createIfMissing, null, sizer);
    }
}
