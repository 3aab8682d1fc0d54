package dev.sleet.segment.internal.ledger;

import static dev.sleet.core.internal.Timeline.NANOS_PER_MILLI;

import dev.sleet.core.ExhaustedException;
import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.IdRange;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.LanePacing;
import dev.sleet.segment.internal.grant.LaneRequest;
import dev.sleet.segment.internal.grant.LaneResult;
import dev.sleet.segment.internal.grant.Terms;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.GuardTables.LockedCounters;
import dev.sleet.segment.internal.store.Locking;
import dev.sleet.segment.internal.store.Tables;
import java.util.List;
import java.util.Objects;

/** The transaction that grants a generator whole milliseconds of its namespace's lane. */
final class LaneLedger {
    /** How many skews more a fence can put the lane ahead, with some to spare. */
    private static final long MOST_SKEWS_OF_A_FENCE = 4;

    private final Terms terms;
    private final Timeline timeline;
    private final Holdings holdings;
    private final NamespaceGuard namespace;
    private final IdSpace space;
    private final String lane;

    LaneLedger(Terms terms, Timeline timeline, Holdings holdings, NamespaceGuard namespace) {
        this.terms = terms;
        this.timeline = timeline;
        this.holdings = holdings;
        this.namespace = namespace;
        this.space = new IdSpace(terms.layout());
        this.lane = Names.laneOf(terms.namespace());
    }

    LaneResult grant(Attempt attempt, LaneRequest request) {
        Holdings.Namespace held = namespace.held();
        LockedCounters locked = lock(attempt);
        GuardReading guard = locked.guard();
        if (counterOf(locked).next() < held.laneEnd()) {
            namespace.restore(attempt, guard, held);
            locked = lock(attempt);
        }
        long nanos = timeline.nanoTime();
        long waitedMillis = (nanos - request.sentAtNanos()) / NANOS_PER_MILLI;
        long referenceMillis = request.referenceMillis() + waitedMillis;
        if (namespace.applyFence(attempt, guard, referenceMillis)) {
            locked = lock(attempt);
        }
        terms.checkLaneSplits(guard.region());

        CounterRow row = counterOf(locked);
        long idsPerMilli = guard.region().laneIdsPerMilli(terms.layout());
        long firstFree = space.timeOfLaneCounter(row.next() - 1) + 1;
        LanePacing pacing = request.pacing()
                .at(
                        firstFree - request.latestMillis() - waitedMillis,
                        (nanos - request.lastPlacedAtNanos()) / NANOS_PER_MILLI);
        long floor = request.floorMillis() + waitedMillis;
        long first = Math.max(floor, firstFree);
        if (first > space.lastTime()) {
            throw new ExhaustedException("The segment lane has reached the layout's last millisecond, "
                    + terms.layout().lastInstant() + ". See whether a bad clock pushed it.");
        }
        long end = Math.min(first + pacing.stepMillis(request.idsPerSecond(), idsPerMilli), space.lastTime() + 1);
        if (guard.isOn()) {
            end = withinReachOfAFence(attempt, locked, first, end, namespace.nowMillis(guard, referenceMillis));
        }
        long next = space.laneCounterAt(end);
        attempt.tables().counters(CounterTable.ID_SEGMENT).advance(row, next);
        attempt.countSegment();

        boolean wasPushed = first - floor > longestLeadMillis(guard);
        attempt.afterCommit(() -> holdings.addLane(terms, next, wasPushed));
        IdRange range = guard.region().shareOfLane(space.laneRange(first, end - 1), terms.layout());
        return new LaneResult(first, end - first, range, (end - first) * idsPerMilli, nanos, pacing, wasPushed);
    }

    /** Returns the segment's end, cut off at the lane's limit. A lane that is well beyond that records its lead instead. */
    private long withinReachOfAFence(Attempt attempt, LockedCounters locked, long first, long end, long nowMillis) {
        long limit = NamespaceFence.laneLimitMillis(nowMillis, namespace.allowed());
        boolean isBeyond = first > limit + NamespaceGuard.SLACK_MILLIS;
        if (!isBeyond && first >= limit) {
            throw new Attempt.Refused(new UnavailableException(
                    IdException.Reason.PAUSED,
                    "The lane is as far ahead of the database's clock as the failover guard allows.",
                    "Retry in a moment.",
                    null));
        }
        CeilingRow stored = locked.ceilings().get(lane);
        long leadMillis = NamespaceFence.leadOf(stored);
        if (!isBeyond) {
            leadMillis = 0;
        } else if (end - nowMillis > leadMillis) {
            // The margin saves a write at every grant.
            leadMillis = end - nowMillis + terms.skewMillis() / 2;
        }
        NamespaceFence.recordLane(attempt.tables(), lane, stored, stored == null ? 0 : stored.generation(), leadMillis);
        return isBeyond ? end : Math.min(end, limit);
    }

    private long longestLeadMillis(GuardReading guard) {
        long skewOfFence = Math.max(terms.skewMillis(), NamespaceFence.USUAL_REACH.skewMillis());
        return Math.max(
                terms.horizonMillis(),
                2 * terms.skewMillis() + (guard.generation() > 0 ? MOST_SKEWS_OF_A_FENCE * skewOfFence : 0));
    }

    private LockedCounters lock(Attempt attempt) {
        Tables tables = attempt.tables();
        LockedCounters locked = tables.guard().lockCounters(List.of(lane), Locking.WAIT);
        attempt.requireOpen(locked.guard());
        if (locked.counters().isEmpty()) {
            tables.counters(CounterTable.ID_SEGMENT).insert(lane, 0);
            locked = tables.guard().lockCounters(List.of(lane), Locking.WAIT);
        }
        if (locked.counters().isEmpty()) {
            throw tables.conflict("id_segment");
        }
        return locked;
    }

    private CounterRow counterOf(LockedCounters locked) {
        return Objects.requireNonNull(locked.counters().get(lane));
    }
}
