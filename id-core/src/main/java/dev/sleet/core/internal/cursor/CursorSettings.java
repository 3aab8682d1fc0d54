package dev.sleet.core.internal.cursor;

import dev.sleet.core.IdLayout;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Timeline;
import java.time.Duration;
import java.time.InstantSource;

/** The settings that both kinds of generator have. */
public record CursorSettings(
        IdLayout layout, InstantSource clock, Timeline timeline, Duration maxLead, Duration callTimeout) {

    private static final long LONGEST_WAIT_NANOS = Duration.ofMillis(100).toNanos();
    private static final int WAITS_PER_TIMEOUT = 10;

    /** A call waits in short stretches, so that it can tell a pause of the whole process from a long wait. */
    long longestWaitNanos() {
        return Math.min(callTimeout.toNanos() / WAITS_PER_TIMEOUT, LONGEST_WAIT_NANOS);
    }

    /** Returns how much of one stretch counts towards a call's timeout. Anything beyond that was a pause. */
    long withoutPause(long elapsedNanos) {
        return Math.min(elapsedNanos, 2 * longestWaitNanos());
    }

    UnavailableException overloaded() {
        return new UnavailableException("No ID within callTimeout=" + callTimeout + ": demand is above the layout's "
                + (1 << layout.sequenceBits()) + " IDs a millisecond. Retry, or use a layout with more sequence bits.");
    }
}
