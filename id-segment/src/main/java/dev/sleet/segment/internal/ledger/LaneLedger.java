package dev.sleet.segment.internal.ledger;

import dev.sleet.core.ExhaustedException;
import dev.sleet.core.internal.IdRange;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.ledger.LastGrants.LastGrant;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.CounterTable;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.GuardTables.LockedCounters;
import dev.sleet.segment.internal.store.Locking;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/** The transaction that grants a generator whole milliseconds of its namespace's lane. Send one at a time. */
public final class LaneLedger {
    /** How many skews ahead a run of fences can put the lane, with some to spare. */
    private static final long MOST_SKEWS_OF_FENCES = 6;

    private final Terms terms;
    private final IdSpace space;
    private final String lane;
    private final GuardWatch watch;
    private final FenceCatchUp catchUp;
    private volatile LastGrant last = new LastGrant(0, 0);

    /** Where a segment should go. An implementation can carry whatever else its generator wants back. */
    public interface Placement {
        /** Returns the earliest millisecond that the segment may have. */
        long floorMillis();

        /** Returns how many milliseconds to take, or 0 to take none this time. */
        long lengthMillis();
    }

    /** Chooses a placement with the lane's row locked, so that no wait in a queue can make it stale. */
    @FunctionalInterface
    public interface Placer<P extends Placement> {
        /**
         * Runs again if the transaction is retried.
         *
         * @param firstFreeMillis the first millisecond that has not been granted
         * @param idsPerMilli this region's width of the lane
         */
        P place(long firstFreeMillis, long idsPerMilli);
    }

    LaneLedger(Terms terms, GuardWatch watch, FenceCatchUp catchUp) {
        this.terms = terms;
        this.space = new IdSpace(terms.layout());
        this.lane = Names.laneOf(terms.namespace());
        this.watch = watch;
        this.catchUp = catchUp;
    }

    /** Grants the segment that the placer chooses. The generator's reference time is read only after a fence. */
    public <P extends Placement> CompletableFuture<LaneGrant<P>> grant(LongSupplier referenceMillis, Placer<P> placer) {
        return watch.grant(
                Store.Queue.LANE,
                transaction -> grant(transaction, referenceMillis, placer),
                grant -> grant.size() > 0 ? 1 : 0);
    }

    private <P extends Placement> LaneGrant<P> grant(
            GuardedTransaction transaction, LongSupplier referenceMillis, Placer<P> placer) {
        Tables tables = transaction.tables();
        LastGrant known = last;
        LockedCounters locked = lock(tables);
        boolean hasForgotten = counterOf(locked).next() < known.end();
        GuardReading guard = transaction.check(
                locked.guard(), hasForgotten ? OptionalLong.of(known.generation()) : OptionalLong.empty());
        if (catchUp.applyIfDue(transaction, guard, referenceMillis)) {
            locked = lock(tables);
        }
        CounterRow row = counterOf(locked);
        if (row.next() < known.end()) {
            transaction.raiseLostWrites("The counter " + UserText.quote(lane) + " is at " + row.next() + ", below the "
                    + known.end() + " already granted here.");
        }
        terms.checkLaneSplits(guard.region());
        long idsPerMilli = guard.region().laneIdsPerMilli(terms.layout());
        long lowest = Math.max(row.next(), known.end());
        long firstFree = space.timeOfLaneCounter(lowest - 1) + 1;
        P placement = placer.place(firstFree, idsPerMilli);
        long first = Math.max(placement.floorMillis(), firstFree);
        if (first > space.lastTime()) {
            throw new ExhaustedException("The segment lane has reached the layout's last millisecond, "
                    + terms.layout().lastInstant() + ". See whether a bad clock pushed it.");
        }
        long length = Math.min(placement.lengthMillis(), space.lastTime() + 1 - first);
        long end = length == 0 ? lowest : space.laneCounterAt(first + length);
        tables.counters(CounterTable.ID_SEGMENT).advance(row, end);
        if (guard.isOn() && length > 0) {
            CeilingRow stored = locked.ceilings().get(lane);
            LaneRecord.of(stored)
                    .afterGrant(first + length - guard.nowMillis(), terms.skewMillis())
                    .write(tables, lane, stored);
        }
        boolean wasPushed = first - placement.floorMillis() > longestLeadMillis(guard);
        // A pushed lane is not remembered, or this process would push it again after it has been repaired.
        if (!wasPushed) {
            transaction.afterCommit(() -> last = new LastGrant(end, guard.generation()));
        }
        IdRange range = guard.region().shareOfLane(space.laneRange(first, first + length - 1), terms.layout());
        return new LaneGrant<>(placement, first, range, length * idsPerMilli, wasPushed);
    }

    private long longestLeadMillis(GuardReading guard) {
        return Math.max(
                terms.horizonMillis(), (guard.generation() > 0 ? MOST_SKEWS_OF_FENCES : 2) * terms.skewMillis());
    }

    private LockedCounters lock(Tables tables) {
        LockedCounters locked = tables.guard().lockCounters(List.of(lane), Locking.WAIT);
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
