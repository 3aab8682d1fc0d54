package dev.sleet.segment.internal.keys;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/** A granted range of a key's IDs. Callers claim offsets with one atomic add; those past the size are void. */
final class Segment {
    static final Segment EMPTY = new Segment(0, 0, 1);

    private static final AtomicLongFieldUpdater<Segment> TAKEN =
            AtomicLongFieldUpdater.newUpdater(Segment.class, "taken");

    final long size;

    /** Offsets below this need no attention. From it on, the buffer may want to start a load. */
    volatile long quietBelow;

    private final long first;

    /** The distance between two IDs: 1, or the number of regions. */
    private final int stride;

    private volatile long taken;

    Segment(long first, long size, int stride) {
        this.first = first;
        this.size = size;
        this.stride = stride;
    }

    /** Claims {@code count} offsets and returns the first. */
    long take(int count) {
        return TAKEN.getAndAdd(this, count);
    }

    long idAt(long offset) {
        return first + offset * stride;
    }

    /** Returns the IDs that a claim of {@code count} offsets from {@code offset}, which is below the size, has won. */
    Run run(long offset, int count) {
        return new Run(idAt(offset), (int) Math.min(count, size - offset), stride);
    }

    long used() {
        return Math.min(taken, size);
    }

    long left() {
        return size - used();
    }

    /** Makes every later claim void. */
    void seal() {
        TAKEN.getAndAdd(this, size);
    }
}
