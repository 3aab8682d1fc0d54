package dev.sleet.hybrid;

import static dev.sleet.core.internal.Cursor.NEVER;

import dev.sleet.core.internal.IdRange;
import dev.sleet.core.internal.IdSpace;
import org.jspecify.annotations.Nullable;

/** The table of modes, as pure functions. Whatever they choose, the range is one that the database granted. */
final class RouteRules {
    private final Settings settings;
    private final IdSpace space;
    private final long skew;

    RouteRules(Settings settings) {
        this.settings = settings;
        this.space = new IdSpace(settings.layout());
        this.skew = settings.skewMillis();
    }

    /** Returns whether only the lease's reserve is left. */
    boolean isEnding(Lease lease, long last, long reference) {
        return Math.max(reference, space.timeOf(last)) >= lease.reserveFrom();
    }

    /**
     * Returns the latest millisecond that may begin now, which keeps a burst or a jump to a segment within the allowed
     * skew. If the next ID has to be at {@code needed} or later, and that is more than a short wait away, rising wins.
     */
    long ceiling(long needed, long carried) {
        long ceiling = carried + skew;
        return needed - ceiling > settings.callTimeout().toMillis() / 4 ? needed + skew : ceiling;
    }

    /** Returns {@code SNOWFLAKE} on the lease, or null if segments are wanted. */
    @Nullable
    Route snowflake(Route from, Cause fault, @Nullable Lease lease, long last, long reference, long nanos) {
        if (lease == null
                || isEnding(lease, last, reference)
                || !space.hasRoom(lease.range(), last)
                || (fault != Cause.NONE && settings.fallsBack())) {
            return null;
        }
        return from.with(Mode.SNOWFLAKE, fault, lease.range(), lease.reserveFrom(), false, nanos);
    }

    /** Returns {@code SEGMENT} if there is a segment that fits, or no other way; and otherwise {@code COASTING}. */
    Route fallback(
            Route from,
            Cause fault,
            @Nullable Lease lease,
            @Nullable LaneSegment segment,
            long last,
            long reference,
            long carried,
            long nanos) {
        Cause cause = causeOf(fault, lease);
        long lastTime = space.timeOf(last);
        long staleBefore = Math.max(reference, carried) - skew;
        long segmentTime = segment == null ? NEVER : Math.max(lastTime, segment.time());
        if (lease != null && space.hasRoom(lease.range(), last)) {
            long coastTime = Math.max(lastTime, Math.min(reference, lease.reserveFrom()));
            boolean tooOld = segmentTime < staleBefore && coastTime > segmentTime;
            if (segment == null
                    || tooOld
                    || isTooFarAhead(segment, lease, coastTime, ceiling(lastTime, carried), nanos)) {
                return from.with(
                        Mode.COASTING, cause, lease.range(), lease.reserveFrom(), coastTime < staleBefore, nanos);
            }
        }
        if (segment == null) {
            return from.with(lease == null ? Mode.SEGMENT : Mode.COASTING, cause, IdRange.NONE, NEVER, false, nanos);
        }
        return from.with(Mode.SEGMENT, cause, segment.range(), NEVER, segmentTime < staleBefore, nanos);
    }

    /**
     * A jump into the reserve would give up what the next outage needs. One to a head start that has not yet passed
     * would let ID time outrun {@code nanoTime}, a little at each segment.
     */
    private static boolean isTooFarAhead(LaneSegment segment, Lease lease, long coastTime, long ceiling, long nanos) {
        boolean jumps = segment.time() > coastTime + 1;
        return jumps && (segment.time() > Math.min(ceiling, lease.reserveFrom()) || nanos - segment.ripeAt() < 0);
    }

    private Cause causeOf(Cause fault, @Nullable Lease lease) {
        if (fault != Cause.NONE) {
            return fault;
        }
        if (lease != null) {
            return Cause.LEASE_ENDING;
        }
        return settings.segmentsOnly() ? Cause.SEGMENTS_ONLY : Cause.NO_LEASE;
    }
}
