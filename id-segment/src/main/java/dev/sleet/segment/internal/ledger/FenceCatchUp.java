package dev.sleet.segment.internal.ledger;

import dev.sleet.core.internal.IdSpace;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.CounterTable;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.GuardTables.LockedCounters;
import dev.sleet.segment.internal.store.Locking;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.WorkerRow;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Applies the guard's latest fence to a generator's namespace, before the generator is granted anything in it. */
final class FenceCatchUp {
    /** Only fences in quick succession can lose each other's work, and the guard allows no more of those than this. */
    private static final long MOST_MISSED_GENERATIONS = 2;

    /** The lead that was recorded for a lane no longer applies once the lane has fallen this far behind. */
    private static final long IDLE_LANE_MILLIS = Duration.ofHours(1).toMillis();

    private final Terms terms;
    private final IdSpace space;
    private final String lane;
    private volatile long appliedGeneration;

    FenceCatchUp(Terms terms) {
        this.terms = terms;
        this.space = new IdSpace(terms.layout());
        this.lane = Names.laneOf(terms.namespace());
    }

    /**
     * Returns the time of the fence. If the database's clock and the generator's disagree, it goes by the later one. A
     * fence that is too late only holds up claims, but one that is too early repeats IDs.
     */
    long fencedAtMillis(GuardReading guard, long referenceMillis) {
        long ageMillis = Math.max(0, guard.nowMillis() - guard.row().fencedAtMillis());
        boolean isDatabaseBehind = referenceMillis - guard.nowMillis() > terms.skewMillis();
        return (isDatabaseBehind ? referenceMillis : guard.nowMillis()) - ageMillis;
    }

    /** Returns whether it did anything, in which case rows that were read before have to be read again. */
    boolean applyIfDue(GuardedTransaction transaction, GuardReading guard, LongSupplier referenceMillis) {
        if (!guard.isOn() || guard.generation() <= appliedGeneration) {
            return false;
        }
        Tables tables = transaction.tables();
        NamespaceLedger.stored(tables, terms);
        // The lane's lock makes the processes of a namespace take turns here.
        tables.counters(CounterTable.ID_SEGMENT).lockOrCreate(lane, 0);
        LockedCounters locked = tables.guard().lockCounters(List.of(lane), Locking.WAIT);
        CounterRow counter = Objects.requireNonNull(locked.counters().get(lane));
        CeilingRow stored = locked.ceilings().get(lane);
        long fencedAt = fencedAtMillis(guard, referenceMillis.getAsLong());
        if (LaneRecord.of(stored).generation() < guard.generation()) {
            apply(tables, guard.generation(), fencedAt, counter, stored);
        } else if (guard.row().fencedAtMillis() <= guard.nowMillis()) {
            // Whoever applied the fence may have known nothing of a horizon as long as this generator's.
            long skew = terms.skewMillis();
            tables.holdWorkers(
                    terms.namespace(),
                    new NamespaceFence(fencedAt, terms.horizonMillis(), skew, skew).heldUntilMillis());
        }
        transaction.afterCommit(() -> appliedGeneration = Math.max(appliedGeneration, guard.generation()));
        return true;
    }

    private void apply(Tables tables, long generation, long fencedAt, CounterRow counter, @Nullable CeilingRow stored) {
        LaneRecord before = LaneRecord.of(stored);
        boolean isIdle = fencedAt - space.timeOfLaneCounter(counter.next()) > IDLE_LANE_MILLIS;
        // A generation that the lane seems to have missed may hold a move that was lost, and grants above that.
        long missed = Math.min(generation - before.generation() - 1, MOST_MISSED_GENERATIONS);
        long lead = Math.max(isIdle ? 0 : before.leadMillis(), terms.skewMillis()) + missed * terms.skewMillis();

        List<WorkerRow> workers = tables.workers(terms.namespace());
        long horizon = Math.max(terms.horizonMillis(), NamespaceFence.longestHorizonMillis(workers));
        NamespaceFence fence = new NamespaceFence(fencedAt, horizon, terms.skewMillis(), lead);
        fence.applyToLeases(tables, terms.namespace(), workers);
        tables.counters(CounterTable.ID_SEGMENT).advance(counter, fence.laneCounter(counter.next(), space));
        new LaneRecord(generation, fence.laneMillis() - fencedAt).write(tables, lane, stored);
    }
}
