package dev.sleet.core.internal;

/**
 * IDs that belong to this process alone: those from {@code first} through {@code last} whose bits under {@code mask}
 * equal {@code owner}. For a lease, these are the worker bits. For a segment, they are the top bits that mark the lane.
 * A range covers whole milliseconds, and within each its IDs are consecutive.
 */
public record IdRange(long first, long last, long mask, long owner) {
    public static final IdRange NONE = new IdRange(0, -1, 0, 0);

    public boolean contains(long id) {
        return (id & mask) == owner && id >= first && id <= last;
    }

    long perMillisecond() {
        return Long.lowestOneBit(mask);
    }

    /** Returns how many IDs follow {@code id}, one of this range's, in its millisecond. */
    public long leftInMillisecond(long id) {
        return ~id & (perMillisecond() - 1);
    }
}
