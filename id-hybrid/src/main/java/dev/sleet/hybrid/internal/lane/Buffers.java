package dev.sleet.hybrid.internal.lane;

import org.jspecify.annotations.Nullable;

/**
 * The two segments in memory. They hold no position of their own: what is left of one is whatever lies above the last ID.
 *
 * @param next the one to follow, which is null while {@code current} is
 * @param sinceNanos when {@code current} became so
 */
record Buffers(@Nullable LaneSegment current, @Nullable LaneSegment next, long sinceNanos) {
    static final Buffers EMPTY = new Buffers(null, null, 0);

    Buffers with(LaneSegment arrived, long nanos) {
        return current == null ? new Buffers(arrived, null, nanos) : new Buffers(current, arrived, sinceNanos);
    }

    Buffers withoutCurrent(long nanos) {
        return new Buffers(next, null, nanos);
    }

    @Nullable
    LaneSegment newest() {
        return next != null ? next : current;
    }
}
