package dev.sleet.client;

import java.util.concurrent.atomic.AtomicLong;

/** Values that threads take without a lock, each value once and in rising order. */
final class Slice {
    /** No value is negative. */
    static final long NONE = -1;

    /** When the values were requested. They were made no earlier. */
    final long requestNanos;

    private final long first;
    private final long count;
    private final long stride;
    private final AtomicLong taken = new AtomicLong();

    Slice(long first, long count, long stride, long requestNanos) {
        this.first = first;
        this.count = count;
        this.stride = stride;
        this.requestNanos = requestNanos;
    }

    static Slice empty() {
        return new Slice(0, 0, 1, 0);
    }

    /** Returns the next value, or {@link #NONE}. */
    long take() {
        long index = taken.getAndIncrement();
        return index < count ? first + index * stride : NONE;
    }

    /** Moves the next values to a new slice, up to this many. */
    Slice split(long most) {
        long index = Math.min(taken.getAndAdd(most), count);
        return new Slice(first + index * stride, Math.min(most, count - index), stride, requestNanos);
    }

    long used() {
        return Math.min(taken.get(), count);
    }

    long left() {
        return count - used();
    }
}
