package dev.sleet.core.internal.cursor;

import static dev.sleet.core.internal.cursor.FastPath.CLOSED;
import static dev.sleet.core.internal.cursor.FastPath.NO_READING;

import dev.sleet.core.ClosedException;
import dev.sleet.core.internal.IdRange;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.core.internal.Timeline;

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
 * <p>The word and the first two ways are in the {@link FastPath}.
 */
public final class Cursor {
    /** Returned in place of an ID when nothing was issued. No ID is 0. */
    public static final long NO_ID = 0;

    /** Returned in place of an ID when the millisecond is full, and ID time may not move on yet. */
    public static final long TOO_FAST = -1;

    /** The most IDs that a tick of the clock skips in the lane: enough to break a pattern, too few to waste a segment. */
    private static final int LONGEST_SKIP = 16;

    private final FastPath path;
    private final Timeline timeline;
    private final IdSpace space;
    private final Pace pace;
    private volatile long lastAtClose;

    /** Creates a cursor whose IDs have the time {@code firstMillis} or a later one. */
    public Cursor(CursorSettings settings, long firstMillis) {
        this(new FastPath(settings), settings, firstMillis);
    }

    /** Does the same on a path that is new, and was made with the same settings. */
    public Cursor(FastPath path, CursorSettings settings, long firstMillis) {
        this.path = path;
        this.timeline = settings.timeline();
        this.space = new IdSpace(settings.layout());
        this.pace = new Pace(settings.maxLead(), path.followedClockAtNanos());
        // -2, not -1: after a full millisecond, the first ID would skip its random start.
        path.word = space.lowestId(firstMillis) - 2;
    }

    /** Returns the next ID, or {@link #NO_ID} if the guide has to be asked. It never waits. */
    public long tryNextId() {
        return path.tryNextId();
    }

    /** Sets the window within which the cursor opens milliseconds by itself. */
    public synchronized void follow(Window window) {
        path.copy(window);
    }

    ClockGate gate() {
        return path;
    }

    /**
     * Fills {@code ids} from {@code offset} with as much of the rest of the millisecond as fits, in one step, and returns
     * how many IDs that was. Call it only just after an ID has been issued.
     */
    int takeRun(long[] ids, int offset) {
        long last = path.word;
        int run = (int) Math.min(path.leftInMillisecond(last), ids.length - offset);
        if (run == 0 || !path.replaceWord(last, last + run)) {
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
        long last = path.word;
        if (last == CLOSED || !space.hasRoom(lease, last)) {
            return NO_ID;
        }
        if (clockMillis > space.timeOf(last) && clockMillis >= space.timeOf(lease.first())) {
            path.noteFollowingClock(nanos);
            return publish(last, firstIdAt(clockMillis, lease, last, nanos), lease);
        }
        return lease.contains(last + 1) ? publish(last, last + 1, lease) : countOn(last, lease, ceilingMillis, nanos);
    }

    /** As {@link #nextOnLease}, for a segment of the lane, whose time no clock moves. */
    public long nextInLane(IdRange segment, long wallMillis, long ceilingMillis, long nanos) {
        long last = path.word;
        if (last == CLOSED || !space.hasRoom(segment, last)) {
            return NO_ID;
        }
        if (!segment.contains(last + 1)) {
            return countOn(last, segment, ceilingMillis, nanos);
        }
        long openAt = path.openAtWallMillis;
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
        if (millis > ceilingMillis || !pace.tryCountOn(path.followedClockAtNanos(), nanos)) {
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
        return startOfMillisecond | range.owner() | path.firstSequence(last, startOfMillisecond, nanos);
    }

    private long publish(long last, long id, IdRange range) {
        if (id <= last || !range.contains(id)) {
            throw new IllegalStateException("id=" + id + " does not follow last=" + last + " in " + range);
        }
        return path.replaceWord(last, id) ? id : NO_ID;
    }

    /** Lets calls add one for as long as the wall clock shows this reading. Call it only after an ID has been issued. */
    public void keepOpenAt(long wallMillis) {
        path.openAtWallMillis = wallMillis;
    }

    /** Makes the next call check its clocks, even within the millisecond that is open. */
    public void recheck() {
        path.openAtWallMillis = NO_READING;
    }

    void setReserved(boolean forWaitingCall) {
        path.reserved = forWaitingCall;
    }

    boolean isReserved() {
        return path.reserved;
    }

    long napNanos() {
        return pace.napNanos();
    }

    /** Returns the last ID. Once the cursor is closed, that is final. */
    public long last() {
        long last = path.word;
        return last == CLOSED ? lastAtClose : last;
    }

    /** Returns the time of the last ID. */
    public long lastMillis() {
        return space.timeOf(last());
    }

    public boolean isClosed() {
        return path.word == CLOSED;
    }

    void checkOpen() {
        if (isClosed()) {
            throw new ClosedException("The generator is closed. Close it after the code that uses it has stopped.");
        }
    }

    /** Stops issuing. No compare-and-set can succeed after this, so {@link #last()} covers every ID ever returned. */
    public synchronized void close() {
        for (long last = path.word; last != CLOSED; last = path.word) {
            lastAtClose = last;
            path.replaceWord(last, CLOSED);
        }
    }
}
