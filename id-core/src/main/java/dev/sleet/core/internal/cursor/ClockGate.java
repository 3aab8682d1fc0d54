package dev.sleet.core.internal.cursor;

import static dev.sleet.core.internal.Timeline.NANOS_PER_MILLI;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * The half of a {@link Cursor} that knows about clocks: which readings may open a millisecond, and which last did. It is
 * a superclass, and copies the {@link Window}, so that all that a call reads lies in one object. Reading the window itself
 * would double the cost of a call that comes once in a while.
 */
abstract class ClockGate {
    /** From {@link #admit}. No worker's bits are negative. */
    static final long REFUSED = -1;

    private static final AtomicLongFieldUpdater<ClockGate> HIGHEST =
            AtomicLongFieldUpdater.newUpdater(ClockGate.class, "highestWallMillis");
    private static final AtomicLongFieldUpdater<ClockGate> FOLLOWED =
            AtomicLongFieldUpdater.newUpdater(ClockGate.class, "followedClockAtNanos");

    /** Odd while the window is being copied. A reader that sees it odd, or changed, may have seen two windows mixed. */
    private volatile int version;

    private volatile long workerBits;
    private volatile long firstMillis = Window.SHUT.firstMillis();
    private volatile long lastMillis = Window.SHUT.lastMillis();
    private volatile long offsetNanos;
    private volatile long toleranceNanos;

    /** The highest trusted reading of the wall clock, from which rollbacks are measured. */
    private volatile long highestWallMillis;

    /** The {@code nanoTime} at which a clock last began a millisecond. Counting on is paced from there. */
    private volatile long followedClockAtNanos;

    ClockGate(long nanos) {
        this.followedClockAtNanos = nanos - NANOS_PER_MILLI;
    }

    final int windowVersion() {
        return version;
    }

    /**
     * Returns the worker's bits if this reading lies in the window and is no rollback, and else {@link #REFUSED}.
     *
     * @param versionBefore the {@link #windowVersion} that this call began with
     */
    final long admit(long wallMillis, long nanos, int versionBefore) {
        long bits = workerBits;
        long errorNanos = wallMillis * NANOS_PER_MILLI - nanos - offsetNanos;
        // Negative if any one margin is. On a cold processor, a branch for each would cost a tenth of the call.
        long margins = (wallMillis - firstMillis)
                | (lastMillis - wallMillis)
                | (wallMillis - highestWallMillis)
                | (toleranceNanos - Math.abs(errorNanos));
        boolean isOneWindow = version == (versionBefore & ~1);
        if (margins < 0 || !isOneWindow) {
            return REFUSED;
        }
        // A plain store is enough. If a stalled thread lowers the reading, the next call or tick raises it again.
        HIGHEST.lazySet(this, wallMillis);
        return bits;
    }

    /** Takes over a window. Only one thread at a time may call this. */
    final void copy(Window next) {
        int versionBefore = version;
        version = versionBefore + 1;
        workerBits = next.workerBits();
        firstMillis = next.firstMillis();
        lastMillis = next.lastMillis();
        offsetNanos = next.offsetNanos();
        toleranceNanos = next.toleranceNanos();
        version = versionBefore + 2;
    }

    final long highestWallMillis() {
        return highestWallMillis;
    }

    /** Records a trusted reading. */
    final void observeWall(long wallMillis) {
        long seen = highestWallMillis;
        while (wallMillis > seen && !HIGHEST.compareAndSet(this, seen, wallMillis)) {
            seen = highestWallMillis;
        }
    }

    final void replaceHighestWall(long expectedMillis, long wallMillis) {
        HIGHEST.compareAndSet(this, expectedMillis, wallMillis);
    }

    final void noteFollowingClock(long nanos) {
        if (nanos - followedClockAtNanos > 0) {
            FOLLOWED.lazySet(this, nanos);
        }
    }

    final long followedClockAtNanos() {
        return followedClockAtNanos;
    }
}
