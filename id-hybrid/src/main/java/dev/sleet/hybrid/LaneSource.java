package dev.sleet.hybrid;

import static dev.sleet.core.internal.Timeline.NANOS_PER_MILLI;

import dev.sleet.core.ExhaustedException;
import dev.sleet.core.IdEvent;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.IdRange;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.CounterTable;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.Grant;
import dev.sleet.segment.internal.store.Store;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/** Places segments in the lane, one at a time: how high, how long, and the transaction that grants them. */
final class LaneSource {
    private static final int SECONDS_OF_DEMAND = 4;
    private static final long LONGEST_STEP_MILLIS = 50;

    private final Settings settings;
    private final IdSpace space;
    private final RouteRules rules;
    private final ReferenceClock clocks;
    private final LongSupplier lastIdTime;
    private final Events.Condition pushed = new Events.Condition();
    private volatile long knownEnd;

    // Chosen inside the transaction, with the row locked, so that no wait in a queue can make them stale.
    private volatile long floorTime;
    private volatile long placedAt;

    LaneSource(Settings settings, ReferenceClock clocks, LongSupplier lastIdTime) {
        this.settings = settings;
        this.space = new IdSpace(settings.layout());
        this.rules = new RouteRules(settings);
        this.clocks = clocks;
        this.lastIdTime = lastIdTime;
    }

    /**
     * Returns the first millisecond that a new segment may have. A wall clock that is behind, but still trusted, is not
     * followed all the way, since the segment falls further behind as it ages.
     */
    static long floorTime(long reference, long carried, long lastIdTime, long skewMillis) {
        return Math.max(Math.max(reference, carried - skewMillis / 4), lastIdTime + 1);
    }

    static long stepMillis(double idsPerSecond, long idsPerMilli) {
        long millis = (long) Math.ceil(idsPerSecond * SECONDS_OF_DEMAND / idsPerMilli);
        return Math.max(1, Math.min(LONGEST_STEP_MILLIS, millis));
    }

    /** Asks for a segment that starts {@code headStartMillis} above the floor. */
    CompletableFuture<LaneSegment> fetch(double idsPerSecond, long headStartMillis) {
        long size = stepMillis(idsPerSecond, space.laneSize()) * space.laneSize();
        return settings.backend()
                .transactions()
                .grant(
                        Store.Queue.LANE,
                        tables -> take(tables.counters(CounterTable.ID_SEGMENT), size, headStartMillis),
                        grant -> 1)
                .thenApply(grant -> segmentOf(grant, headStartMillis));
    }

    private Grant take(Counters counters, long size, long headStartMillis) {
        CounterRow row = counters.lockOrCreate(Names.laneOf(settings.namespace()), 0);
        long wall = settings.clock().millis();
        placedAt = settings.timeline().nanoTime();
        long carried = clocks.carried(placedAt);
        long lowest =
                floorTime(clocks.reference(wall, carried), carried, lastIdTime.getAsLong(), settings.skewMillis());
        // The lane is shared: a head start past the ceiling would push processes that cannot coast past it too.
        floorTime = Math.max(lowest, Math.min(lowest + headStartMillis, rules.ceiling(lowest, carried)));
        long firstWhole = Math.max(floorTime, space.timeOfLaneCounter(row.next() - 1) + 1);
        if (firstWhole > space.lastTime()) {
            throw new ExhaustedException("The segment lane has reached the layout's last millisecond, "
                    + settings.layout().lastInstant() + ". See whether a bad clock pushed it.");
        }
        return Grant.take(counters, row, space.laneCounterAt(firstWhole), knownEnd, size);
    }

    private LaneSegment segmentOf(Grant grant, long headStartMillis) {
        grant.reportLostWrites(settings.events());
        long first = space.timeOfLaneCounter(grant.start());
        long limit = Math.max(settings.leaseHorizon().toMillis(), 2 * settings.skewMillis());
        boolean farAhead = first - floorTime > limit;
        if (pushed.begins(farAhead)) {
            settings.events()
                    .raise(
                            IdEvent.Code.LANE_AHEAD,
                            "The lane of namespace=" + settings.namespace() + " is at " + Instant.ofEpochMilli(first)
                                    + ": a bad clock pushed it. A process with a lease coasts instead of using it.");
        }
        // A pushed lane is not remembered, or this process would push it again after it has been repaired.
        if (!farAhead) {
            knownEnd = grant.end();
        }
        IdRange range = space.laneRange(first, space.timeOfLaneCounter(grant.end()) - 1);
        return new LaneSegment(
                range, first, grant.end() - grant.start(), placedAt, placedAt + headStartMillis * NANOS_PER_MILLI);
    }
}
