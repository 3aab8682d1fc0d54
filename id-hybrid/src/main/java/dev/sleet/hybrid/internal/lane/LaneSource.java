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
import dev.sleet.segment.internal.ledger.LaneGrant;
import dev.sleet.segment.internal.ledger.LaneLedger;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;

/** Asks the ledger for segments, one at a time, and keeps track of what they show about the lane as a whole. */
final class LaneSource {
    private final Settings settings;
    private final IdSpace space;
    private final Placement placement;
    private final LaneLedger ledger;
    private final ReferenceClock clocks;
    private final Cursor cursor;
    private final Events.Condition pushed = new Events.Condition();
    private final Events.Condition saturated = new Events.Condition();

    // Written only by the request that is under way.
    private volatile LanePacing pacing;
    private volatile long lastPlacedAtNanos;

    /** Where one segment goes. It is chosen with the lane's row locked, so that no wait in a queue can make it stale. */
    record Place(long floorMillis, long lengthMillis, long placedAtNanos, LanePacing pacing)
            implements LaneLedger.Placement {

        long delayNanos() {
            return pacing.delayMillis(lengthMillis) * NANOS_PER_MILLI;
        }
    }

    LaneSource(Settings settings, LaneLedger ledger, ReferenceClock clocks, Cursor cursor) {
        this.settings = settings;
        this.space = new IdSpace(settings.layout());
        this.placement = new Placement(settings);
        this.ledger = ledger;
        this.clocks = clocks;
        this.cursor = cursor;
        this.pacing = LanePacing.beforeFirstGrant(settings.skewMillis());
        this.lastPlacedAtNanos = settings.timeline().nanoTime();
    }

    /** Asks for a segment that suits this demand, and starts {@code headStartMillis} above the floor. */
    CompletableFuture<LaneGrant<Place>> fetch(double idsPerSecond, long headStartMillis) {
        return ledger.grant(() -> clocks.now().referenceMillis(), (firstFreeMillis, idsPerMilli) -> {
            Moment now = clocks.now();
            long lastId = cursor.last();
            now.setLastId(lastId, space.timeOf(lastId));
            LanePacing next = pacing.at(
                    firstFreeMillis - now.latestMillis(), (now.nanos() - lastPlacedAtNanos) / NANOS_PER_MILLI);
            long lengthMillis = Math.min(Placement.stepMillis(idsPerSecond, idsPerMilli), next.longestStepMillis());
            return new Place(placement.floorMillis(now, headStartMillis), lengthMillis, now.nanos(), next);
        });
    }

    /** Takes in a grant that has been committed, and returns its segment. */
    LaneSegment accept(LaneGrant<Place> grant, long headStartMillis) {
        Place place = grant.placement();
        pacing = place.pacing();
        lastPlacedAtNanos = place.placedAtNanos();
        return new LaneSegment(
                grant.range(),
                grant.firstMillis(),
                grant.size(),
                place.placedAtNanos(),
                place.placedAtNanos() + headStartMillis * NANOS_PER_MILLI);
    }

    /** Raises the events that a grant calls for. */
    void report(LaneGrant<Place> grant) {
        LanePacing seen = grant.placement().pacing();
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
