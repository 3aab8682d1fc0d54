package dev.sleet.core.internal;

import dev.sleet.core.IdLayout;

/** The bit arithmetic of a layout. Every time here is in Unix milliseconds. */
public final class IdSpace {
    private final long epoch;
    private final long lastTime;
    private final int timeShift;
    private final int sequenceBits;
    private final int laneBits;

    public IdSpace(IdLayout layout) {
        this.epoch = layout.epoch().toEpochMilli();
        this.lastTime = layout.lastInstant().toEpochMilli();
        this.sequenceBits = layout.sequenceBits();
        this.timeShift = layout.workerBits() + sequenceBits;
        this.laneBits = Integer.numberOfTrailingZeros(layout.laneWorkers()) + sequenceBits;
    }

    public long epoch() {
        return epoch;
    }

    public long lastTime() {
        return lastTime;
    }

    public long timeOf(long id) {
        return (id >> timeShift) + epoch;
    }

    public long lowestId(long time) {
        return (time - epoch) << timeShift;
    }

    /** Returns how many IDs one worker has in a millisecond. */
    public int sequenceSize() {
        return 1 << sequenceBits;
    }

    /** Returns the value of the lane's counter at the start of a millisecond. */
    public long laneCounterAt(long time) {
        return (time - epoch) << laneBits;
    }

    public long timeOfLaneCounter(long counter) {
        return (counter >> laneBits) + epoch;
    }

    /** Returns a worker's IDs from the millisecond {@code first} through {@code last}. */
    public IdRange workerRange(int worker, long first, long last) {
        return range(first, last, sequenceBits, (long) worker << sequenceBits);
    }

    /** Returns the lane's IDs from the millisecond {@code first} through {@code last}. */
    public IdRange laneRange(long first, long last) {
        return range(first, last, laneBits, ownerMask(laneBits));
    }

    /** Returns whether an ID of the range can follow {@code last}. */
    public boolean hasRoom(IdRange range, long last) {
        return countAfter(range, last) > 0;
    }

    /** Returns how many IDs of the range can follow {@code last}. A millisecond that another range began is lost. */
    public long countAfter(IdRange range, long last) {
        if (last >= range.last()) {
            return 0;
        }
        long wholeMillis = timeOf(range.last()) - Math.max(timeOf(last), timeOf(range.first()) - 1);
        return wholeMillis * range.perMillisecond() + (range.contains(last) ? range.leftInMillisecond(last) : 0);
    }

    private IdRange range(long first, long last, int countBits, long owner) {
        long from = Math.max(first, epoch);
        long to = Math.min(last, lastTime);
        if (from > to) {
            return IdRange.NONE;
        }
        long countMask = (1L << countBits) - 1;
        return new IdRange(lowestId(from) | owner, lowestId(to) | owner | countMask, ownerMask(countBits), owner);
    }

    private long ownerMask(int countBits) {
        return (1L << timeShift) - (1L << countBits);
    }
}
