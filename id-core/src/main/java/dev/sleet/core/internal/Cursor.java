package dev.sleet.core.internal;

import dev.sleet.core.ClosedException;
import dev.sleet.core.IdException;
import dev.sleet.core.IdLayout;
import dev.sleet.core.UnavailableException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.LongAdder;

/**
 * The atomic word that holds a generator's last ID. Every ID is published by a compare-and-set on it, exceeds the value
 * that it replaces, and lies in a granted {@link IdRange}. Nothing else is needed for IDs to be unique and rising.
 *
 * <p>While the wall clock shows the millisecond that was last checked, a call only adds one. Any other call asks the
 * {@link Guide}, which looks at the clocks, chooses a range and calls {@link #advance}.
 */
public final class Cursor {
    /** From {@link #advance} or a guide: nothing was issued, and another attempt can follow at once. */
    public static final long RETRY = 0;

    /** From {@link #advance} or a guide: nothing was issued, because ID time may not move on yet. */
    public static final long TOO_FAST = -1;

    /** A reading that no wall clock shows. */
    public static final long NEVER = Long.MIN_VALUE;

    /** As an unsigned number, it is above every ID. */
    private static final long CLOSED = Long.MIN_VALUE;

    private static final int BACK_OFF_SPINS = 256;
    private static final AtomicLongFieldUpdater<Cursor> WORD = AtomicLongFieldUpdater.newUpdater(Cursor.class, "word");

    private volatile long word;

    /**
     * The last ID of a granted millisecond that the word has entered. The word only rises, so if it is read after this
     * and is still below it, the next value is ours. A stale end is merely one that the word has passed.
     */
    private volatile long runEnd;

    /** The wall clock reading for which the guide last chose. */
    private volatile long checkedAt = NEVER;

    private final InstantSource clock;
    private final Timeline timeline;
    private final IdSpace space;
    private final Pace pace;
    private final Duration callTimeout;
    private final Guide guide;

    /** Callers that have waited long for their turn. While there are any, the rest stand back. */
    private final AtomicInteger starving = new AtomicInteger();

    private final LongAdder failedCalls = new LongAdder();
    private volatile long lastAtClose;

    /** What every kind of generator sets. */
    public record Settings(
            IdLayout layout, InstantSource clock, Timeline timeline, Duration maxLead, Duration callTimeout) {}

    /** Decides where the next ID comes from. */
    @FunctionalInterface
    public interface Guide {
        /**
         * Makes one attempt for a call that has waited so many nanoseconds. It may wait for {@link #longestWaitNanos}.
         *
         * @return an ID, {@link #RETRY} or {@link #TOO_FAST}
         */
        long attempt(Cursor cursor, long waited);
    }

    /** Creates a cursor whose IDs have {@code firstTime} or a later time. */
    public Cursor(Settings settings, long firstTime, Guide guide) {
        this.clock = settings.clock();
        this.timeline = settings.timeline();
        this.space = new IdSpace(settings.layout());
        this.pace = new Pace(settings.maxLead(), timeline.nanoTime());
        this.callTimeout = settings.callTimeout();
        this.guide = guide;
        // One short of the end of the millisecond before, which would otherwise count as full.
        this.word = space.lowestId(firstTime) - 2;
    }

    public long nextId() {
        while (clock.millis() == checkedAt) {
            long end = runEnd;
            long last = word;
            if (Long.compareUnsigned(last, end) >= 0) {
                break;
            }
            if (WORD.compareAndSet(this, last, last + 1)) {
                return last + 1;
            }
            backOff();
        }
        return nextIdWithGuide();
    }

    /** Leaves the word's cache line with the winner for a moment, which serves all threads sooner than a tug of war. */
    private static void backOff() {
        for (int i = 0; i < BACK_OFF_SPINS; i++) {
            Thread.onSpinWait();
        }
    }

    public long[] nextIds(int count) {
        long[] ids = new long[Require.batchSize(count)];
        int filled = 0;
        while (filled < count) {
            ids[filled++] = nextId();
            filled += takeRun(ids, filled);
        }
        return ids;
    }

    /** Takes as much of the rest of the millisecond as fits, in one step, and returns how many IDs that was. */
    private int takeRun(long[] ids, int offset) {
        long end = runEnd;
        long last = word;
        int run = Long.compareUnsigned(last, end) < 0 ? (int) Math.min(end - last, ids.length - offset) : 0;
        if (run == 0 || starving.get() > 0 || !WORD.compareAndSet(this, last, last + run)) {
            return 0;
        }
        for (int i = 0; i < run; i++) {
            ids[offset + i] = last + 1 + i;
        }
        return run;
    }

    private long nextIdWithGuide() {
        long waited = 0;
        long napped = 0;
        boolean hasPriority = false;
        try {
            while (!isClosed()) {
                long before = timeline.nanoTime();
                long id = hasPriority || starving.get() == 0 ? guide.attempt(this, waited) : TOO_FAST;
                if (id > 0) {
                    return id;
                }
                if (id == TOO_FAST) {
                    if (napped > callTimeout.toNanos()) {
                        throw overloaded();
                    }
                    if (!hasPriority && napped > callTimeout.toNanos() / 10) {
                        hasPriority = true;
                        starving.incrementAndGet();
                    }
                    timeline.sleep(pace.napNanos());
                }
                // Any more than this was a pause of the process, which must not use up the call's patience.
                long spent = Math.min(timeline.nanoTime() - before, 2 * longestWaitNanos());
                waited += spent;
                napped += id == TOO_FAST ? spent : 0;
            }
            throw new ClosedException("The generator is closed. Close it after the code that uses it has stopped.");
        } catch (IdException e) {
            failedCalls.increment();
            throw e;
        } finally {
            if (hasPriority) {
                starving.decrementAndGet();
            }
        }
    }

    /** Returns how long one attempt may wait. */
    public long longestWaitNanos() {
        return Math.min(callTimeout.toNanos() / 10, 100 * Timeline.NANOS_PER_MILLI);
    }

    /**
     * Publishes the ID of {@code from} that follows {@code last}.
     *
     * @param clockTime the time that ID time follows: the new ID's is no earlier. {@link #NEVER} for the lane
     * @param ceiling the latest millisecond that may begin now
     * @param wall the wall clock reading for which the guide's choice holds, so that other calls can skip it
     * @return the ID, {@link #RETRY} or {@link #TOO_FAST}
     */
    public long advance(long last, IdRange from, long clockTime, long ceiling, long wall, long nanos) {
        long id;
        if (space.timeOf(last) >= clockTime && from.contains(last + 1)) {
            boolean idledInLane = clockTime == NEVER && checkedAt != NEVER && wall != checkedAt;
            long next = last + 1 + (idledInLane ? Math.min(randomSkip(), from.leftInMillisecond(last + 1)) : 0);
            id = WORD.compareAndSet(this, last, next) ? next : RETRY;
        } else {
            id = beginMillisecond(last, from, clockTime, ceiling, nanos);
        }
        if (id > 0) {
            runEnd = id + from.leftInMillisecond(id);
            checkedAt = starving.get() == 0 ? wall : NEVER;
        }
        return id;
    }

    private long beginMillisecond(long last, IdRange from, long clockTime, long ceiling, long nanos) {
        long following = space.timeOf(last) + 1;
        long time = Math.max(Math.max(following, clockTime), space.timeOf(from.first()));
        boolean afterFull = time == following && (last + 1) % space.sequenceSize() == 0;
        long id = space.lowestId(time) | from.owner() | (afterFull ? 0 : randomSequence());
        if (id <= last || !from.contains(id)) {
            throw new IllegalStateException("id=" + id + " does not follow last=" + last + " in " + from);
        }
        if (time == clockTime) {
            pace.followClock(nanos);
            return WORD.compareAndSet(this, last, id) ? id : RETRY;
        }
        if (time > ceiling || !pace.tryCountOn(nanos)) {
            return TOO_FAST;
        }
        if (WORD.compareAndSet(this, last, id)) {
            return id;
        }
        pace.refund();
        return RETRY;
    }

    /** The second quarter: sparse IDs spread evenly over shards, and miss generators that start near 0. */
    private int randomSequence() {
        int quarter = space.sequenceSize() / 4;
        return quarter + timeline.random().nextInt(quarter);
    }

    /** A segment lasts for seconds, and without gaps, IDs that are drawn in pairs would keep to half of the shards. */
    private int randomSkip() {
        return timeline.random().nextInt(Math.max(1, Math.min(16, space.sequenceSize() / 16)));
    }

    /** Returns the last ID. Once the cursor is closed, that is final. */
    public long last() {
        long last = word;
        return last == CLOSED ? lastAtClose : last;
    }

    public boolean isClosed() {
        return word == CLOSED;
    }

    public long failedCalls() {
        return failedCalls.sum();
    }

    /** Sends the next call to the guide, even within the millisecond that was last checked. */
    public void recheck() {
        checkedAt = NEVER;
    }

    /** Stops issuing. No compare-and-set can succeed after this, so {@link #last()} covers every ID ever returned. */
    public synchronized void close() {
        for (long last = word; last != CLOSED; last = word) {
            lastAtClose = last;
            WORD.compareAndSet(this, last, CLOSED);
        }
    }

    private UnavailableException overloaded() {
        return new UnavailableException("No ID within callTimeout=" + callTimeout + ": demand is above the layout's "
                + space.sequenceSize() + " IDs a millisecond. Retry, or use a layout with more sequence bits.");
    }
}
