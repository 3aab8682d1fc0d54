package dev.sleet.core.internal.cursor;

import static dev.sleet.core.internal.Timeline.NANOS_PER_MILLI;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/** Lets ID time count on no faster than {@code nanoTime}, plus a burst of {@code maxLead}. */
final class Pace {
    /** With no burst to make up for a late wake-up, a nap has to be a small part of a millisecond. */
    private static final long SHORT_NAP_NANOS = 50_000;

    private static final AtomicLongFieldUpdater<Pace> DUE = AtomicLongFieldUpdater.newUpdater(Pace.class, "dueAtNanos");

    private final long burstNanos;

    /** The {@code nanoTime} at which the last millisecond of counting on would have begun with no burst. */
    private volatile long dueAtNanos;

    Pace(Duration maxLead, long dueAtNanos) {
        this.burstNanos = maxLead.toNanos();
        this.dueAtNanos = dueAtNanos;
    }

    /**
     * Takes one millisecond, unless that would pass the burst.
     *
     * @param followedClockAtNanos when a clock last began a millisecond, which uses none of the burst
     */
    boolean tryCountOn(long followedClockAtNanos, long nanos) {
        while (true) {
            long seen = dueAtNanos;
            long newestNanos = followedClockAtNanos - seen > 0 ? followedClockAtNanos : seen;
            long leadNanos = Math.max(0, newestNanos + NANOS_PER_MILLI - nanos);
            if (leadNanos > burstNanos) {
                return false;
            }
            if (DUE.compareAndSet(this, seen, nanos + leadNanos)) {
                return true;
            }
        }
    }

    /** Gives back a millisecond that another thread began first. */
    void refund() {
        DUE.addAndGet(this, -NANOS_PER_MILLI);
    }

    /** Returns how long to sleep before trying to count on again. */
    long napNanos() {
        return burstNanos >= 2 * NANOS_PER_MILLI ? NANOS_PER_MILLI : SHORT_NAP_NANOS;
    }
}
