package dev.sleet.hybrid.internal.lane;

import static dev.sleet.core.internal.Timeline.NANOS_PER_MILLI;

import dev.sleet.core.IdEvent;
import dev.sleet.core.internal.Durations;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.core.internal.cursor.Cursor;
import dev.sleet.hybrid.internal.Settings;
import dev.sleet.hybrid.internal.clock.Moment;
import dev.sleet.hybrid.internal.clock.ReferenceClock;
import dev.sleet.segment.internal.grant.Grants;
import dev.sleet.segment.internal.grant.LanePacing;
import dev.sleet.segment.internal.grant.LaneRequest;
import dev.sleet.segment.internal.grant.LaneResult;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;

/** Asks for segments, one at a time, and keeps track of what they show about the lane as a whole. */
final class LaneSource {
    private final Settings settings;
    private final IdSpace space;
    private final Placement placement;
    private final Grants.ForGenerator grants;
    private final ReferenceClock clocks;
    private final Cursor cursor;
    private final Events.Condition pushed = new Events.Condition();
    private final Events.Condition saturated = new Events.Condition();

    // Written only by the request that is under way.
    private volatile LanePacing pacing;
    private volatile long lastPlacedAtNanos;

    LaneSource(Settings settings, Grants.ForGenerator grants, ReferenceClock clocks, Cursor cursor) {
        this.settings = settings;
        this.space = new IdSpace(settings.layout());
        this.placement = new Placement(settings);
        this.grants = grants;
        this.clocks = clocks;
        this.cursor = cursor;
        this.pacing = LanePacing.beforeFirstGrant(settings.skewMillis());
        this.lastPlacedAtNanos = settings.timeline().nanoTime();
    }

    /** Asks for a segment that suits this demand, and starts {@code headStartMillis} above the floor. */
    CompletableFuture<LaneResult> fetch(double idsPerSecond, long headStartMillis) {
        Moment now = clocks.now();
        long lastId = cursor.last();
        now.setLastId(lastId, space.timeOf(lastId));
        return grants.lane(new LaneRequest(
                now.nanos(),
                placement.floorMillis(now, headStartMillis),
                now.referenceMillis(),
                now.latestMillis(),
                idsPerSecond,
                pacing,
                lastPlacedAtNanos));
    }

    /** Takes in a grant that has been committed, and returns its segment. */
    LaneSegment accept(LaneResult grant, long headStartMillis) {
        pacing = grant.pacing();
        lastPlacedAtNanos = grant.placedAtNanos();
        return new LaneSegment(
                grant.range(),
                grant.firstMillis(),
                grant.size(),
                grant.placedAtNanos(),
                grant.placedAtNanos() + headStartMillis * NANOS_PER_MILLI);
    }

    /** Raises the events that a grant calls for. */
    void report(LaneResult grant) {
        LanePacing seen = grant.pacing();
        if (pushed.begins(grant.wasPushed())) {
            raise(
                    IdEvent.Code.LANE_AHEAD,
                    "is at " + Instant.ofEpochMilli(grant.firstMillis())
                            + ": a bad clock pushed it. A process with a lease coasts instead of using it.");
        }
        if (saturated.begins(seen.isSaturated())) {
            raise(
                    IdEvent.Code.LANE_SATURATED,
                    "is " + Durations.measured(seen.leadMillis())
                            + " ahead, because its processes want more IDs than it holds. Their"
                            + " calls are being slowed down. Give them leases, or use a layout with more sequence bits.");
        }
    }

    boolean isSaturated() {
        return pacing.isSaturated();
    }

    private void raise(IdEvent.Code code, String predicate) {
        settings.events()
                .raise(code, settings.subject(), "The lane of namespace=" + settings.namespace() + " " + predicate);
    }
}
