package dev.sleet.client;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The values in a buffer, in the order of their arrival. All but {@link #current} needs the buffer's lock. */
final class BufferedValues {
    private final Deque<Slice> queue = new ArrayDeque<>();
    private volatile Slice current = Slice.empty();
    private long queued;
    private long usedBeforeCurrent;

    /** Returns the slice that calls take from. It holds the oldest values. */
    Slice current() {
        return current;
    }

    void add(List<Run> runs, long requestNanos) {
        for (Run run : runs) {
            queue.add(new Slice(run.first, run.count, run.stride, requestNanos));
            queued += run.count;
        }
    }

    /** If the current slice is used up, replaces it with the next values, up to this many. */
    void advance(long most) {
        Slice next = queue.peek();
        if (next != null && current.left() == 0) {
            Slice slice = next.split(most);
            queued -= slice.left();
            if (next.left() == 0) {
                queue.remove();
            }
            replaceCurrent(slice);
        }
    }

    /** Turns the values that were requested before this time into a gap. */
    void dropOlderThan(long nanos) {
        if (current.requestNanos - nanos < 0) {
            replaceCurrent(Slice.empty());
        }
        while (!queue.isEmpty() && queue.element().requestNanos - nanos < 0) {
            queued -= queue.remove().left();
        }
    }

    void clear() {
        replaceCurrent(Slice.empty());
        queue.clear();
        queued = 0;
    }

    long count() {
        return current.left() + queued;
    }

    long countOlderThan(long nanos) {
        long count = current.requestNanos - nanos < 0 ? current.left() : 0;
        for (Slice slice : queue) {
            if (slice.requestNanos - nanos >= 0) {
                break;
            }
            count += slice.left();
        }
        return count;
    }

    /** Returns how many values calls have taken in all. */
    long used() {
        return usedBeforeCurrent + current.used();
    }

    private void replaceCurrent(Slice slice) {
        usedBeforeCurrent += current.used();
        current = slice;
    }
}
