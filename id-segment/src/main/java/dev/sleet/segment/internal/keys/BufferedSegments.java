package dev.sleet.segment.internal.keys;

import java.util.List;
import java.util.stream.Stream;

/**
 * One key's segments, in the order in which they serve. It is guarded by its buffer's monitor. Handles take IDs from the
 * current segment without that monitor, and they never see a later one.
 */
@SuppressWarnings("ReferenceEquality") // A segment is known by its identity.
final class BufferedSegments {
    private Segment current = Segment.EMPTY;

    /** The same as the current one, until the next has been prefetched. */
    private Segment newest = Segment.EMPTY;

    /** Nearly always empty, so that a key's two segments cost no list. */
    private List<Segment> between = List.of();

    /** The IDs that have been issued, and those that are still here. */
    private long idsAdded;

    Segment current() {
        return current;
    }

    /** Adds a segment, unless a later one has overtaken it. That happens when a load was given up and then ends. */
    void add(Segment segment) {
        if (segment.idAt(0) > newest.idAt(newest.size - 1)) {
            if (newest != current) {
                between = Stream.concat(between.stream(), Stream.of(newest)).toList();
            }
            newest = segment;
            idsAdded += segment.size;
            moveOnIfUsedUp();
        }
    }

    /** Fills the whole array and returns true, or takes nothing. For an empty array, it returns whether any ID is here. */
    boolean fill(long[] ids) {
        long neededFromCurrent = ids.length - idsAhead();
        int filled = current.takeInto(ids, 0, neededFromCurrent);
        if (filled < neededFromCurrent) {
            return false;
        }
        moveOnIfUsedUp();
        while (filled < ids.length) {
            filled += current.takeInto(ids, filled, 0);
            moveOnIfUsedUp();
        }
        return filled > 0 || current.left() > 0;
    }

    private void moveOnIfUsedUp() {
        if (current.left() > 0) {
            return;
        }
        if (between.isEmpty()) {
            current = newest;
        } else {
            Segment next = between.get(0);
            between = List.copyOf(between.subList(1, between.size()));
            current = next;
        }
    }

    /** Makes sure that none of the IDs here is ever issued. They do not count as demand. */
    void discard() {
        idsAdded -= idsBuffered();
        current.seal();
        newest.seal();
        between = List.of();
        current = newest;
    }

    /** Returns how many IDs wait behind the current segment. It allocates nothing, so {@link #discard} cannot fail. */
    long idsAhead() {
        long ids = newest == current ? 0 : newest.size;
        for (int i = 0; i < between.size(); i++) {
            ids += between.get(i).size;
        }
        return ids;
    }

    long idsBuffered() {
        return current.left() + idsAhead();
    }

    long idsUsed() {
        return idsAdded - idsBuffered();
    }

    boolean hasHadSegment() {
        return newest != Segment.EMPTY;
    }

    long lastStep() {
        return newest.size;
    }
}
