package dev.sleet.hybrid;

import dev.sleet.core.internal.IdRange;

/**
 * Where the next ID comes from, and why.
 *
 * @param range the IDs to draw on, which is {@link IdRange#NONE} when nothing is left in memory
 * @param followUntil how far reference time may carry ID time
 * @param stale whether the next ID's time would be more than the allowed skew behind
 * @param since the {@code nanoTime} at which this route was taken
 */
@SuppressWarnings("ReferenceEquality") // An unchanged value is the same object.
record Route(Mode mode, Cause cause, IdRange range, long followUntil, boolean stale, long since) {
    static final Route UNSET = new Route(Mode.SNOWFLAKE, Cause.NONE, IdRange.NONE, 0, false, 0);

    boolean isEmpty() {
        return range == IdRange.NONE;
    }

    /** Returns this route if it has these parts, so that nothing is allocated while nothing changes. */
    Route with(Mode mode, Cause cause, IdRange range, long followUntil, boolean stale, long nanos) {
        boolean same = mode == this.mode
                && cause == this.cause
                && range == this.range
                && followUntil == this.followUntil
                && stale == this.stale;
        return same ? this : new Route(mode, cause, range, followUntil, stale, nanos);
    }
}
