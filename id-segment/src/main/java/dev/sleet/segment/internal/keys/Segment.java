package dev.sleet.segment.internal.keys;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/** A granted range of a key's IDs. Callers claim offsets with one atomic add; those past the size are void. */
final class Segment {
    static final Segment EMPTY = new Segment(0, 0);

    private static final AtomicLongFieldUpdater<Segment> TAKEN =
            AtomicLongFieldUpdater.newUpdater(Segment.class, "taken");

    final long start;
    final long size;
    private volatile long taken;

    /** Offsets below this need no attention. From it on, the buffer may want to start a load. */
    volatile long quietBelow;

    Segment(long start, long size) {
        this.start = start;
        this.size = size;
    }

    /** Claims {@code count} offsets and returns the first. */
    long take(int count) {
        return TAKEN.getAndAdd(this, count);
    }

    /** Returns the IDs that a claim of {@code count} offsets from {@code offset} has won. */
    Run run(long offset, int count) {
        return offset < size ? new Run(start + offset, (int) Math.min(count, size - offset)) : Run.NONE;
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
