package dev.sleet.segment.internal.keys;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/** A granted range of a key's IDs. Callers take offsets from one atomic counter, and those past the size are void. */
final class Segment {
    static final Segment EMPTY = new Segment(0, 0, 1);

    private static final AtomicLongFieldUpdater<Segment> TAKEN =
            AtomicLongFieldUpdater.newUpdater(Segment.class, "taken");

    final long size;

    /** A call that takes this offset, or a later one, asks the buffer whether a load is due. */
    volatile long checkForLoadAt;

    private final long first;

    /** The distance between two IDs: 1, or the number of regions. */
    private final int stride;

    private volatile long taken;

    Segment(long first, long size, int stride) {
        this.first = first;
        this.size = size;
        this.stride = stride;
    }

    /** Takes one offset. */
    long takeOffset() {
        return TAKEN.getAndIncrement(this);
    }

    /**
     * Fills the array from {@code index} on with as many IDs as are left, and returns how many that was. If there are
     * fewer than {@code atLeast}, it takes none and returns 0.
     */
    int takeInto(long[] ids, int index, long atLeast) {
        long offset;
        int count;
        do {
            offset = taken;
            count = (int) Math.min(ids.length - index, size - Math.min(offset, size));
            if (count == 0 || count < atLeast) {
                return 0;
            }
        } while (!TAKEN.compareAndSet(this, offset, offset + count));
        for (int i = 0; i < count; i++) {
            ids[index + i] = idAt(offset + i);
        }
        return count;
    }

    long idAt(long offset) {
        return first + offset * stride;
    }

    long used() {
        return Math.min(taken, size);
    }

    long left() {
        return size - used();
    }

    /** Makes every offset that is taken from now on void. */
    void seal() {
        TAKEN.getAndAdd(this, size);
    }
}
