package dev.sleet.segment.internal.keys;

import dev.sleet.core.internal.Timeline;
import java.time.Duration;

/**
 * The time that a call may still wait. A pause of the whole process is not counted, since the thread that reads the
 * database's reply was paused too. A call waits in stretches, and one that ends far too late shows a pause.
 */
final class Patience {
    /** Not shorter, or hundreds of waiting threads would take the processor from the one that loads their segments. */
    private static final long STRETCH_NANOS = 500 * Timeline.NANOS_PER_MILLI;

    /** How late a stretch has to end to show a pause. */
    private static final long LATE_NANOS = 100 * Timeline.NANOS_PER_MILLI;

    /** On a host so busy that every stretch ends late, a call still has to end. */
    private static final int MOST_PAUSES = 4;

    private final Timeline timeline;
    private final Duration timeout;
    private long leftNanos;
    private long checkedAtNanos;
    private int pauses;

    Patience(Timeline timeline, Duration timeout) {
        this.timeline = timeline;
        this.timeout = timeout;
        renew();
    }

    Duration timeout() {
        return timeout;
    }

    /** Starts the whole timeout again. */
    void renew() {
        leftNanos = timeout.toNanos();
        checkedAtNanos = timeline.nanoTime();
    }

    /** Counts the time since it was last asked, and returns whether none is left. */
    boolean hasRunOut() {
        long nowNanos = timeline.nanoTime();
        long elapsedNanos = nowNanos - checkedAtNanos;
        checkedAtNanos = nowNanos;
        if (leftNanos > 0 && elapsedNanos > nextStretchNanos() + LATE_NANOS && pauses < MOST_PAUSES) {
            pauses++;
        } else {
            leftNanos -= elapsedNanos;
        }
        return leftNanos <= 0;
    }

    /** Returns how long to wait before asking again. */
    long nextStretchNanos() {
        return Math.min(leftNanos, STRETCH_NANOS);
    }
}
