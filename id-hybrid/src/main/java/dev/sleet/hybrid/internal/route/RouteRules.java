package dev.sleet.hybrid.internal.route;

import static dev.sleet.core.internal.Timeline.NANOS_PER_MILLI;

import dev.sleet.core.internal.IdRange;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.core.internal.cursor.Window;
import dev.sleet.hybrid.Cause;
import dev.sleet.hybrid.Mode;
import dev.sleet.hybrid.internal.Settings;
import dev.sleet.hybrid.internal.clock.ClockState;
import dev.sleet.hybrid.internal.clock.Moment;
import dev.sleet.hybrid.internal.lane.LaneSegment;
import dev.sleet.hybrid.internal.lane.Placement;
import dev.sleet.hybrid.internal.lease.Lease;
import dev.sleet.hybrid.internal.lease.LeaseState;
import org.jspecify.annotations.Nullable;

/**
 * The table of modes, as pure functions. Whatever they choose, the range is one that the database granted. While nothing
 * changes, they return the route that they were given, and so allocate nothing.
 */
@SuppressWarnings("ReferenceEquality") // There is one shut window.
final class RouteRules {
    private final IdSpace space;
    private final Placement placement;
    private final boolean fallsBack;
    private final long skewMillis;

    RouteRules(Settings settings) {
        this.space = new IdSpace(settings.layout());
        this.placement = new Placement(settings);
        this.fallsBack = settings.fallsBack();
        this.skewMillis = settings.skewMillis();
    }

    /** Returns {@code SNOWFLAKE} while all is well, else {@code SEGMENT} if a segment fits, else {@code COASTING}. */
    Route choose(Route from, ClockState clock, LeaseState held, @Nullable LaneSegment segment, Moment now) {
        Lease lease = held.lease();
        boolean hasClockFault = clock.cause() != Cause.NONE;
        Cause cause = hasClockFault ? clock.cause() : held.causeOfFallback();
        if (lease != null && space.hasRoom(lease.range(), now.lastId())) {
            if (!lease.isEnding(now) && !(hasClockFault && fallsBack)) {
                return snowflake(from, clock, lease, now);
            }
            if (segment == null || isTooOld(segment, lease, now) || isTooFarAhead(segment, lease, now)) {
                return coasting(from, cause, lease, now);
            }
        }
        if (segment != null) {
            return inLane(from, cause, segment, now);
        }
        return empty(from, lease == null ? Mode.SEGMENT : Mode.COASTING, cause, now);
    }

    /**
     * Returns how far the wall clock may be from carried time while calls go by it unchecked. It is short of the skew, so
     * that a clock which has stopped is looked at again before it is too far behind.
     */
    long uncheckedSkewMillis() {
        return skewMillis - skewMillis / 5;
    }

    private Route snowflake(Route from, ClockState clock, Lease lease, Moment now) {
        boolean isSound = clock instanceof ClockState.Sound;
        boolean hasRightWindow = from.window() == Window.SHUT
                ? !isSound
                : isSound && from.window().offsetNanos() == now.carriedOffsetNanos();
        if (from.isSameAs(Mode.SNOWFLAKE, clock.cause(), lease.range(), false) && hasRightWindow) {
            return from;
        }
        Window window = isSound ? windowOf(lease, now) : Window.SHUT;
        return new Route(
                Mode.SNOWFLAKE, clock.cause(), lease.range(), lease.reserveFromMillis(), false, window, now.nanos());
    }

    private Window windowOf(Lease lease, Moment now) {
        IdRange range = lease.range();
        return new Window(
                range.owner(),
                space.timeOf(range.first()),
                Math.min(space.timeOf(range.last()), lease.reserveFromMillis() - 1),
                now.carriedOffsetNanos(),
                uncheckedSkewMillis() * NANOS_PER_MILLI);
    }

    private Route coasting(Route from, Cause cause, Lease lease, Moment now) {
        boolean stale = isStale(coastingMillis(lease, now), now);
        return from.isSameAs(Mode.COASTING, cause, lease.range(), stale)
                ? from
                : new Route(
                        Mode.COASTING,
                        cause,
                        lease.range(),
                        lease.reserveFromMillis(),
                        stale,
                        Window.SHUT,
                        now.nanos());
    }

    private Route inLane(Route from, Cause cause, LaneSegment segment, Moment now) {
        boolean stale = isStale(nextIdMillis(segment, now), now);
        return from.isSameAs(Mode.SEGMENT, cause, segment.range(), stale)
                ? from
                : new Route(Mode.SEGMENT, cause, segment.range(), 0, stale, Window.SHUT, now.nanos());
    }

    private static Route empty(Route from, Mode mode, Cause cause, Moment now) {
        return from.isSameAs(mode, cause, IdRange.NONE, false)
                ? from
                : new Route(mode, cause, IdRange.NONE, 0, false, Window.SHUT, now.nanos());
    }

    /** A stale segment is still better than coasting that has fallen even further behind. */
    private boolean isTooOld(LaneSegment segment, Lease lease, Moment now) {
        long segmentMillis = nextIdMillis(segment, now);
        return isStale(segmentMillis, now) && coastingMillis(lease, now) > segmentMillis;
    }

    /**
     * A jump must not pass the ceiling. Nor may it enter the reserve, which the next outage needs. And it waits out any
     * head start, or ID time would gain on real time at every segment.
     */
    private boolean isTooFarAhead(LaneSegment segment, Lease lease, Moment now) {
        boolean isJump = segment.firstMillis() > coastingMillis(lease, now) + 1;
        long limitMillis = Math.min(placement.ceilingMillis(now.lastIdMillis(), now), lease.reserveFromMillis());
        return isJump && (segment.firstMillis() > limitMillis || now.nanos() - segment.headStartEndsAtNanos() < 0);
    }

    /** Returns the time that the next ID would have if it came from the lease. */
    private static long coastingMillis(Lease lease, Moment now) {
        return Math.max(now.lastIdMillis(), Math.min(now.referenceMillis(), lease.reserveFromMillis()));
    }

    private static long nextIdMillis(LaneSegment segment, Moment now) {
        return Math.max(now.lastIdMillis(), segment.firstMillis());
    }

    private boolean isStale(long idMillis, Moment now) {
        return idMillis < now.latestMillis() - skewMillis;
    }
}
