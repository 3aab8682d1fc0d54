package dev.sleet.core.internal.cursor;

import dev.sleet.core.ClosedException;
import dev.sleet.core.IdException;
import dev.sleet.core.IdLayout;
import dev.sleet.core.internal.IdRange;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.core.internal.Timeline;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.function.Supplier;

/**
 * The atomic word that holds a generator's last ID. Every ID is published by a compare-and-set on it, exceeds the value
 * that it replaces, and lies in a range that was granted to this process. Nothing else is needed for IDs to be unique
 * and rising.
 *
 * <p>A call gets its ID in one of three ways:
 *
 * <ol>
 *   <li>The wall clock shows the same millisecond as at the last call, so the cursor adds one.
 *   <li>The wall clock has moved on within the published {@link Window}, so the cursor opens the new millisecond.
 *   <li>Anything else goes to the {@link Guide}, which chooses a range and calls {@link #nextOnLease} or
 *       {@link #nextInLane}.
 * </ol>
 *
 * <p>A call that comes once in a while finds the processor's caches cold, and then each object that it passes costs more
 * than all its arithmetic. So the first two ways read only this one object.
 */
public final class Cursor extends ClockGate {
    /** Returned in place of an ID when nothing was issued. No ID is 0. */
    public static final long NO_ID = 0;

    /** Returned in place of an ID when the millisecond is full, and ID time may not move on yet. */
    public static final long TOO_FAST = -1;

    /** The most IDs that a tick of the clock skips in the lane: enough to break a pattern, too few to waste a segment. */
    private static final int LONGEST_SKIP = 16;

    /** The word of a closed cursor. It is no ID, and its sequence bits are full, so nothing can be added to it. */
    private static final long CLOSED = -1;

    private static final long NO_READING = Long.MIN_VALUE;
    private static final int BACK_OFF_SPINS = 256;

    /** 2^64 divided by the golden ratio. The top bits of a product with it are spread evenly, whatever the factor. */
    private static final long SCRAMBLE = 0x9E3779B97F4A7C15L;

    private static final AtomicLongFieldUpdater<Cursor> WORD = AtomicLongFieldUpdater.newUpdater(Cursor.class, "word");
    private static final AtomicLongFieldUpdater<Cursor> OPEN_AT =
            AtomicLongFieldUpdater.newUpdater(Cursor.class, "openAtWallMillis");

    private final InstantSource clock;
    private final Timeline timeline;
    private final boolean onSystemClocks;
    private final long epochMillis;
    private final int timeShift;
    private final int sequenceMask;
    private final IdSpace space;
    private final Pace pace;

    /** The last ID. */
    private volatile long word = CLOSED;

    /** While the wall clock shows this reading, a call may add one. It is set only after an ID has been issued. */
    private volatile long openAtWallMillis = NO_READING;

    /** Whether a call has waited so long that newcomers must leave the next millisecond to it. */
    private volatile boolean reserved;

    private volatile long lastAtClose;

    /** Makes the error for a call on the closed cursor. */
    private volatile Supplier<IdException> refusal = Cursor::closedError;

    /** Creates a cursor that issues nothing until it has been {@linkplain #startAt started}. */
    public Cursor(CursorSettings settings) {
        super(settings.timeline().nanoTime());
        IdLayout layout = settings.layout();
        this.clock = settings.clock();
        this.timeline = settings.timeline();
        this.onSystemClocks = clock.equals(InstantSource.system()) && timeline.equals(Timeline.system());
        this.epochMillis = layout.epoch().toEpochMilli();
        this.timeShift = layout.workerBits() + layout.sequenceBits();
        this.sequenceMask = (1 << layout.sequenceBits()) - 1;
        this.space = new IdSpace(layout);
        this.pace = new Pace(settings.maxLead(), followedClockAtNanos());
    }

    /** Starts a new cursor, whose IDs will have the time {@code firstMillis} or a later one, and returns it. */
    public Cursor startAt(long firstMillis) {
        // -2, not -1: after a full millisecond, the first ID would skip its random start.
        word = space.lowestId(firstMillis) - 2;
        return this;
    }

    /** Returns the next ID, or {@link #NO_ID} if the guide has to be asked. It never waits, and allocates nothing. */
    public long tryNextId() {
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
    private long firstSequence(long last, long startOfMillisecond, long nanos) {
        if (leftInMillisecond(last) == 0 && (startOfMillisecond >> timeShift) == (last >> timeShift) + 1) {
            return 0;
        }
        long quarter = (sequenceMask + 1L) >> 2;
        return quarter | ((((last + nanos) * SCRAMBLE) >>> Integer.SIZE) & (quarter - 1));
    }

    private long leftInMillisecond(long id) {
        return ~id & sequenceMask;
    }

    private boolean replaceWord(long expected, long id) {
        return WORD.compareAndSet(this, expected, id);
    }

    /** Sets the window within which the cursor opens milliseconds by itself. */
    public synchronized void follow(Window window) {
        copy(window);
    }

    /**
     * Fills {@code ids} from {@code offset} with as much of the rest of the millisecond as fits, in one step, and returns
     * how many IDs that was. Call it only just after an ID has been issued.
     */
    int takeRun(long[] ids, int offset) {
        long last = word;
        int run = (int) Math.min(leftInMillisecond(last), ids.length - offset);
        if (run == 0 || !replaceWord(last, last + run)) {
            return 0;
        }
        for (int i = 0; i < run; i++) {
            ids[offset + i] = last + 1 + i;
        }
        return run;
    }

    /**
     * Issues the next ID of a worker's range, at the time {@code clockMillis} or later.
     *
     * @param ceilingMillis the latest millisecond that counting on may begin
     * @return the ID, {@link #NO_ID} or {@link #TOO_FAST}
     */
    public long nextOnLease(IdRange lease, long clockMillis, long ceilingMillis, long nanos) {
        long last = word;
        if (last == CLOSED || !space.hasRoom(lease, last)) {
            return NO_ID;
        }
        if (clockMillis > space.timeOf(last) && clockMillis >= space.timeOf(lease.first())) {
            noteFollowingClock(nanos);
            return publish(last, firstIdAt(clockMillis, lease, last, nanos), lease);
        }
        return lease.contains(last + 1) ? publish(last, last + 1, lease) : countOn(last, lease, ceilingMillis, nanos);
    }

    /** As {@link #nextOnLease}, for a segment of the lane, whose time no clock moves. */
    public long nextInLane(IdRange segment, long wallMillis, long ceilingMillis, long nanos) {
        long last = word;
        if (last == CLOSED || !space.hasRoom(segment, last)) {
            return NO_ID;
        }
        if (!segment.contains(last + 1)) {
            return countOn(last, segment, ceilingMillis, nanos);
        }
        long openAt = openAtWallMillis;
        boolean clockHasTicked = openAt != NO_READING && openAt != wallMillis;
        long skip = clockHasTicked ? Math.min(randomSkip(), segment.leftInMillisecond(last + 1)) : 0;
        return publish(last, last + 1 + skip, segment);
    }

    /** A segment lasts for seconds, and without gaps, IDs that are drawn in pairs would keep to half of the shards. */
    private int randomSkip() {
        return timeline.random().nextInt(Math.max(1, Math.min(LONGEST_SKIP, space.sequenceSize() / LONGEST_SKIP)));
    }

    /** Begins the range's next millisecond without waiting for a clock to show it. */
    private long countOn(long last, IdRange range, long ceilingMillis, long nanos) {
        long millis = Math.max(space.timeOf(last) + 1, space.timeOf(range.first()));
        if (millis > ceilingMillis || !pace.tryCountOn(followedClockAtNanos(), nanos)) {
            return TOO_FAST;
        }
        long id = publish(last, firstIdAt(millis, range, last, nanos), range);
        if (id == NO_ID) {
            pace.refund();
        }
        return id;
    }

    private long firstIdAt(long millis, IdRange range, long last, long nanos) {
        long startOfMillisecond = space.lowestId(millis);
        return startOfMillisecond | range.owner() | firstSequence(last, startOfMillisecond, nanos);
    }

    private long publish(long last, long id, IdRange range) {
        if (id <= last || !range.contains(id)) {
            throw new IllegalStateException("id=" + id + " does not follow last=" + last + " in " + range);
        }
        return replaceWord(last, id) ? id : NO_ID;
    }

    /** Lets calls add one for as long as the wall clock shows this reading. Call it only after an ID has been issued. */
    public void keepOpenAt(long wallMillis) {
        openAtWallMillis = wallMillis;
    }

    /** Makes the next call check its clocks, even within the millisecond that is open. */
    public void recheck() {
        openAtWallMillis = NO_READING;
    }

    void setReserved(boolean forWaitingCall) {
        reserved = forWaitingCall;
    }

    boolean isReserved() {
        return reserved;
    }

    long napNanos() {
        return pace.napNanos();
    }

    /** Returns the last ID. Once the cursor is closed, that is final. */
    public long last() {
        long last = word;
        return last == CLOSED ? lastAtClose : last;
    }

    /** Returns the time of the last ID. */
    public long lastMillis() {
        return space.timeOf(last());
    }

    public boolean isClosed() {
        return word == CLOSED;
    }

    void checkOpen() {
        if (isClosed()) {
            throw refusal.get();
        }
    }

    private static IdException closedError() {
        return new ClosedException("The generator is closed. Close it after the code that uses it has stopped.");
    }

    /** Stops issuing. No compare-and-set can succeed after this, so {@link #last()} covers every ID ever returned. */
    public void close() {
        close(Cursor::closedError);
    }

    /** As {@link #close()}, with another error for the calls that follow. */
    public synchronized void close(Supplier<IdException> error) {
        refusal = error;
        for (long last = word; last != CLOSED; last = word) {
            lastAtClose = last;
            replaceWord(last, CLOSED);
        }
    }
}
