package dev.sleet.hybrid.internal.route;

import dev.sleet.core.internal.IdRange;
import dev.sleet.core.internal.cursor.Window;
import dev.sleet.hybrid.Cause;
import dev.sleet.hybrid.Mode;

/**
 * Where the next ID comes from, and why.
 *
 * @param range the IDs to draw on, which is {@link IdRange#NONE} when nothing is left in memory
 * @param followUntilMillis on a lease, how far reference time may carry ID time; no clock moves time in the lane
 * @param stale whether the next ID's time would be more than the allowed skew behind
 * @param window the readings of the wall clock at which the cursor may follow this route by itself
 * @param sinceNanos when this route was taken
 */
@SuppressWarnings("ReferenceEquality") // An unchanged value is the same object.
public record Route(
        Mode mode, Cause cause, IdRange range, long followUntilMillis, boolean stale, Window window, long sinceNanos) {

    /** What a generator has before its first decision. Leaving it is no switch of mode. */
    static final Route STARTING = new Route(Mode.SNOWFLAKE, Cause.NONE, IdRange.NONE, 0, false, Window.SHUT, 0);

    public boolean isEmpty() {
        return range == IdRange.NONE;
    }

    boolean isSameAs(Mode mode, Cause cause, IdRange range, boolean stale) {
        return mode == this.mode && cause == this.cause && range == this.range && stale == this.stale;
    }
}
