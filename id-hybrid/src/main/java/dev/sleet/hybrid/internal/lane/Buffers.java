package dev.sleet.hybrid.internal.lane;

import org.jspecify.annotations.Nullable;

/**
 * The two segments in memory. They hold no position of their own: what is left of one is whatever lies above the last ID.
 *
 * @param next the one to follow, which is null while {@code current} is
 * @param sinceNanos when {@code current} became so
 * @param drops how often both have been dropped
 */
record Buffers(@Nullable LaneSegment current, @Nullable LaneSegment next, long sinceNanos, int drops) {
    static final Buffers EMPTY = new Buffers(null, null, 0, 0);

    Buffers with(LaneSegment arrived, long nanos) {
        return current == null
                ? new Buffers(arrived, null, nanos, drops)
                : new Buffers(current, arrived, sinceNanos, drops);
    }

    Buffers withoutCurrent(long nanos) {
        return new Buffers(next, null, nanos, drops);
    }

    Buffers dropped() {
        return new Buffers(null, null, 0, drops + 1);
    }

    @Nullable
    LaneSegment newest() {
        return next != null ? next : current;
    }
}
