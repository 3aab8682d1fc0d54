package dev.sleet.core.internal.cursor;

import static dev.sleet.core.internal.cursor.Cursor.NO_ID;

import dev.sleet.core.IdLayout;
import dev.sleet.core.internal.Timeline;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * A {@link Cursor}'s word, and the ordinary call on it: add one to the last ID, or open a millisecond within the window.
 *
 * <p>A call that comes once in a while finds the processor's caches cold, and then each object that it passes costs more
 * than all its arithmetic. So all that it reads lies in this one object, which a generator can be by extending it. This
 * class has no public method, and so adds nothing to that generator's API.
 */
public class FastPath extends ClockGate {
    /** The word of a closed cursor. It is no ID, and its sequence bits are full, so nothing can be added to it. */
    static final long CLOSED = -1;

    static final long NO_READING = Long.MIN_VALUE;

    private static final int BACK_OFF_SPINS = 256;

    /** 2^64 divided by the golden ratio. The top bits of a product with it are spread evenly, whatever the factor. */
    private static final long SCRAMBLE = 0x9E3779B97F4A7C15L;

    private static final AtomicLongFieldUpdater<FastPath> WORD =
            AtomicLongFieldUpdater.newUpdater(FastPath.class, "word");
    private static final AtomicLongFieldUpdater<FastPath> OPEN_AT =
            AtomicLongFieldUpdater.newUpdater(FastPath.class, "openAtWallMillis");

    /** The last ID. The cursor gives it its first value. */
    volatile long word = CLOSED;

    /** While the wall clock shows this reading, a call may add one. It is set only after an ID has been issued. */
    volatile long openAtWallMillis = NO_READING;

    /** Whether a call has waited so long that newcomers must leave the next millisecond to it. */
    volatile boolean reserved;

    /** Tells a copy, such as a Mockito spy, whose word is a second one and would repeat the IDs of the first. */
    private final FastPath original = this;

    private final InstantSource clock;
    private final Timeline timeline;
    private final boolean onSystemClocks;
    private final long epochMillis;
    private final int timeShift;
    private final int sequenceMask;

    /** Creates a path that issues nothing until a cursor has been built on it. */
    public FastPath(CursorSettings settings) {
        super(settings.timeline().nanoTime());
        IdLayout layout = settings.layout();
        this.clock = settings.clock();
        this.timeline = settings.timeline();
        this.onSystemClocks = clock.equals(InstantSource.system()) && timeline.equals(Timeline.system());
        this.epochMillis = layout.epoch().toEpochMilli();
        this.timeShift = layout.workerBits() + layout.sequenceBits();
        this.sequenceMask = (1 << layout.sequenceBits()) - 1;
    }

    /** Returns the next ID, or {@link Cursor#NO_ID} if the guide has to be asked. It never waits. */
    @SuppressWarnings("ReferenceEquality")
    protected final long tryNextId() {
        if (original != this) {
            return NO_ID;
        }
        while (true) {
            // Read before the clock, which waits for all earlier reads, so that their cache misses overlap.
            int windowVersion = windowVersion();
            long openAt = openAtWallMillis;
            long wallMillis = onSystemClocks ? System.currentTimeMillis() : clock.millis();
            if (wallMillis != openAt) {
                return tryOpen(wallMillis, windowVersion);
            }
            // A range holds all of a worker's sequence numbers in a millisecond, so any that is left is ours.
            long last = word;
            if (leftInMillisecond(last) == 0) {
                return NO_ID;
            }
            if (replaceWord(last, last + 1)) {
                return last + 1;
            }
            backOff();
        }
    }

    private long tryOpen(long wallMillis, int windowVersion) {
        long nanos = onSystemClocks ? System.nanoTime() : timeline.nanoTime();
        long last = word;
        long startOfMillisecond = (wallMillis - epochMillis) << timeShift;
        long workerBits = admit(wallMillis, nanos, windowVersion);
        if (workerBits == REFUSED || startOfMillisecond <= last || last == CLOSED || reserved) {
            return NO_ID;
        }
        noteFollowingClock(nanos);
        long id = startOfMillisecond | workerBits | firstSequence(last, startOfMillisecond, nanos);
        if (!replaceWord(last, id)) {
            return NO_ID;
        }
        OPEN_AT.lazySet(this, wallMillis);
        return id;
    }

    /** Leaves the word's cache line with the winner for a moment, which serves all threads sooner than a tug of war. */
    private static void backOff() {
        for (int i = 0; i < BACK_OFF_SPINS; i++) {
            Thread.onSpinWait();
        }
    }

    /**
     * After a full millisecond, demand is high and no ID is wasted. Otherwise a millisecond starts somewhere in the second
     * quarter of its sequence, so that sparse IDs spread evenly over shards, and miss generators that start near 0.
     */
    final long firstSequence(long last, long startOfMillisecond, long nanos) {
        if (leftInMillisecond(last) == 0 && (startOfMillisecond >> timeShift) == (last >> timeShift) + 1) {
            return 0;
        }
        long quarter = (sequenceMask + 1L) >> 2;
        return quarter | ((((last + nanos) * SCRAMBLE) >>> Integer.SIZE) & (quarter - 1));
    }

    final long leftInMillisecond(long id) {
        return ~id & sequenceMask;
    }

    final boolean replaceWord(long expected, long id) {
        return WORD.compareAndSet(this, expected, id);
    }
}
