package dev.sleet.hybrid.internal.clock;

import dev.sleet.segment.internal.grant.ClockReading;

/**
 * The last ID and the clocks, read once, so that every rule of one decision goes by the same facts. Times are in Unix
 * milliseconds. A moment belongs to one thread. It is filled in place and used again, as a call must allocate nothing.
 */
public final class Moment {
    private long lastId;
    private long lastIdMillis;
    private long highestWallMillis;
    private long nanosBeforeWall;
    private long wallMillis;
    private long nanos;
    private long carriedOffsetNanos;
    private long carriedBeforeWallMillis;
    private long carriedMillis;
    private long referenceMillis;

    public void setLastId(long id, long millis) {
        lastId = id;
        lastIdMillis = millis;
    }

    /** The wall clock is read between two values of {@code nanoTime}, so that a pause cannot pass for a step of it. */
    public void setWall(long nanosBefore, long millis, long nanosAfter) {
        nanosBeforeWall = nanosBefore;
        wallMillis = millis;
        nanos = nanosAfter;
    }

    /** Works out carried time and reference time, for the wall clock reading that has been set. */
    public void setCarried(ClockReading carried, long skewMillis) {
        carriedOffsetNanos = carried.offsetNanos();
        carriedBeforeWallMillis = carried.millisAt(nanosBeforeWall);
        carriedMillis = carried.millisAt(nanos);
        referenceMillis = Math.abs(wallMillis - carriedMillis) <= skewMillis ? wallMillis : carriedMillis;
    }

    void setHighestWall(long millis) {
        highestWallMillis = millis;
    }

    public long lastId() {
        return lastId;
    }

    public long lastIdMillis() {
        return lastIdMillis;
    }

    /** Returns the highest trusted reading of the wall clock, as it stood just before this one was taken. */
    long highestWallMillis() {
        return highestWallMillis;
    }

    long nanosBeforeWall() {
        return nanosBeforeWall;
    }

    public long wallMillis() {
        return wallMillis;
    }

    public long nanos() {
        return nanos;
    }

    /** Returns carried time minus {@code nanoTime}, which changes only when a new database reading is believed. */
    public long carriedOffsetNanos() {
        return carriedOffsetNanos;
    }

    long carriedBeforeWallMillis() {
        return carriedBeforeWallMillis;
    }

    public long carriedMillis() {
        return carriedMillis;
    }

    public long referenceMillis() {
        return referenceMillis;
    }

    /** Returns the later of reference time and carried time, against which the age of a range is measured. */
    public long latestMillis() {
        return Math.max(referenceMillis, carriedMillis);
    }
}
