package dev.sleet.core.internal;

import static dev.sleet.core.internal.Timeline.NANOS_PER_MILLI;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Lets ID time count on no faster than {@code nanoTime}, plus a burst of {@code maxLead}. */
final class Pace {
    private final long burst;

    /** The {@code nanoTime} at which the newest millisecond would have begun with no burst. */
    private final AtomicLong due;

    Pace(Duration maxLead, long nanos) {
        this.burst = maxLead.toNanos();
        this.due = new AtomicLong(nanos - NANOS_PER_MILLI);
    }

    /** Notes a millisecond that the clock began, which is free. */
    void followClock(long nanos) {
        long seen = due.get();
        if (nanos - seen > 0) {
            due.compareAndSet(seen, nanos);
        }
    }

    /** Takes one millisecond, unless that would pass the burst. */
    boolean tryCountOn(long nanos) {
        while (true) {
            long seen = due.get();
            long lead = Math.max(0, seen + NANOS_PER_MILLI - nanos);
            if (lead > burst) {
                return false;
            }
            if (due.compareAndSet(seen, nanos + lead)) {
                return true;
            }
        }
    }

    /** Gives back a millisecond that another thread began first. */
    void refund() {
        due.addAndGet(-NANOS_PER_MILLI);
    }

    /** Returns how long to sleep when too fast. With no burst to absorb a late wake-up, it has to be short. */
    long napNanos() {
        return burst >= 2 * NANOS_PER_MILLI ? NANOS_PER_MILLI : NANOS_PER_MILLI / 20;
    }
}
