package dev.sleet.segment.internal.ledger;

import dev.sleet.core.internal.IdSpace;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.Overrides;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.Change;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.HorizonRow.Reach;
import dev.sleet.segment.internal.store.NamespaceRow;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.WorkerRow;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Puts a namespace's new leases and lane segments above all that a database may have granted and forgotten. Those grants
 * were placed by time, so the margins are of time too, and do not depend on how much was lost.
 *
 * <p>No lease ends more than a horizon and a skew beyond the database's clock, and no segment more than two skews. The
 * exception is a lane that is further ahead already, whose row of {@code id_ceiling} then records its lead.
 *
 * @param atMillis a time after the last lost grant
 * @param reach the longest settings in use
 * @param leadMillis how far ahead the lane may have been, if that is more than usual; otherwise 0
 */
record NamespaceFence(long atMillis, Reach reach, long leadMillis) {
    /** What a fence allows for where nothing is on record: the default settings. */
    static final Reach USUAL_REACH =
            new Reach(Duration.ofMinutes(10).toMillis(), Duration.ofSeconds(10).toMillis());

    /** No horizon is longer, so a lease that seems to be is a bad clock's. */
    private static final long LONGEST_HORIZON_MILLIS = Duration.ofDays(1).toMillis();

    /** The lead that was recorded for a lane no longer applies once the lane has fallen this far behind. */
    private static final long IDLE_LANE_MILLIS = Duration.ofHours(1).toMillis();

    /** A lead beyond this many skews is a lane that a bad clock pushed, which must not hold up leases for as long. */
    private static final long MOST_SKEWS_OF_HOLD = 4;

    /** A fence, with the rows that it changes. */
    record Plan(
            NamespaceFence fence,
            NamespaceRow namespace,
            List<WorkerRow> workers,
            CounterRow lane,
            @Nullable CeilingRow laneRecord) {

        /** Returns where the lane's counter has to be, which is never lower than it was. */
        long laneTo() {
            IdSpace space = new IdSpace(namespace.layout());
            return Math.max(lane.next(), space.laneCounterAt(Math.min(space.lastTime() + 1, fence.laneMillis())));
        }

        /** Holds back all claims, ends the leases that have lapsed, and moves the lane. Other holders keep theirs. */
        void apply(Tables tables, GuardReading guard) {
            String name = namespace.name();
            tables.holdWorkers(name, fence.heldUntilMillis());
            for (WorkerRow seen : workers.stream().filter(fence::hasLapsed).toList()) {
                Optional<WorkerRow> lapsed =
                        tables.lockWorker(name, seen.workerId()).filter(fence::hasLapsed);
                if (lapsed.isPresent()
                        && !tables.replaceWorker(
                                name, lapsed.get(), lapsed.get().ended())) {
                    throw tables.conflict("id_worker");
                }
            }
            tables.counters(CounterTable.ID_SEGMENT).advance(lane, laneTo());
            if (guard.isOn()) {
                long lead = fence.leadMillis() == 0 ? 0 : fence.laneMillis() - fence.atMillis();
                recordLane(tables, lane.name(), laneRecord, guard.generation(), lead);
            }
        }
    }

    /**
     * Reads a namespace, and returns the fence that it calls for.
     *
     * @param least the settings to allow for, unless a lease shows a longer horizon
     * @param locks whether to lock the lane, which makes the processes of a namespace take turns
     */
    static Plan plan(Tables tables, NamespaceRow namespace, long atMillis, Reach least, boolean locks) {
        String lane = Names.laneOf(namespace.name());
        Counters counters = tables.counters(CounterTable.ID_SEGMENT);
        CounterRow counter = locks
                ? counters.lockOrCreate(lane, 0)
                : counters.read(List.of(lane)).getOrDefault(lane, new CounterRow(lane, 0, Overrides.NONE));
        CeilingRow laneRecord = tables.guard().ceilings(List.of(lane)).get(lane);
        List<WorkerRow> workers = tables.workers(namespace.name());
        Reach reach = least.max(new Reach(longestHorizonMillis(workers), 0));

        long aheadMillis = new IdSpace(namespace.layout()).timeOfLaneCounter(counter.next()) - atMillis;
        long recordedMillis = aheadMillis < -IDLE_LANE_MILLIS ? 0 : leadOf(laneRecord);
        boolean isPushed = aheadMillis > laneLimitMillis(0, reach) + NamespaceGuard.SLACK_MILLIS;
        long leadMillis = Math.max(recordedMillis, isPushed ? aheadMillis : 0);
        return new Plan(new NamespaceFence(atMillis, reach, leadMillis), namespace, workers, counter, laneRecord);
    }

    static Optional<Reach> recordedReach(Tables tables, String namespace) {
        return tables.guard().horizon(namespace).map(row -> assumed(row.longest()));
    }

    /** Returns what a fence allows for, given what is on record. */
    static Reach assumed(Reach recorded) {
        return recorded.horizonMillis() > 0 ? recorded : new Reach(USUAL_REACH.horizonMillis(), recorded.skewMillis());
    }

    /** Returns the first millisecond that no segment granted now may reach. */
    static long laneLimitMillis(long nowMillis, Reach reach) {
        return nowMillis + 2 * reach.skewMillis();
    }

    /**
     * Returns whether the namespace with this record of its lane has yet to have the latest fence. A restore can
     * take the guard's generation back, so a higher one on record is no sign that it has had it.
     */
    static boolean isDue(GuardReading guard, @Nullable CeilingRow laneRecord) {
        return (laneRecord == null ? 0 : laneRecord.generation()) != guard.generation();
    }

    static long leadOf(@Nullable CeilingRow laneRecord) {
        return laneRecord == null ? 0 : laneRecord.bound().headroom();
    }

    /** A lane needs no ceiling, as time bounds it. Its row holds the generation of its last fence, and any lead. */
    static void recordLane(Tables tables, String lane, @Nullable CeilingRow stored, long generation, long leadMillis) {
        if (leadMillis != leadOf(stored) || generation != (stored == null ? 0 : stored.generation())) {
            CeilingRow row = new CeilingRow(
                    lane, generation, new CeilingRow.Bound(0, leadMillis, 0, 0), 0, new CeilingRow.Use(0, 0, 0));
            tables.guard().writeCeilings(List.of(new Change<>(stored, row)));
        }
    }

    /** Returns whether the lease has an owner, but ends before this time. */
    static boolean endsBefore(WorkerRow row, long millis) {
        return row.token() != null && !row.isLiveAt(millis);
    }

    /** A lease's length shows its holder's horizon, which Sleet 0.2.0 records nowhere else. */
    private static long longestHorizonMillis(List<WorkerRow> workers) {
        return workers.stream()
                .filter(row -> row.token() != null)
                .mapToLong(row -> row.untilMillis() - row.lastSeenMillis())
                .filter(length -> length <= LONGEST_HORIZON_MILLIS)
                .max()
                .orElse(0);
    }

    /** Every lost lease ends before this. */
    long heldUntilMillis() {
        long skewMillis = reach.skewMillis();
        return atMillis
                + reach.horizonMillis()
                + Math.max(skewMillis, Math.min(leadMillis, MOST_SKEWS_OF_HOLD * skewMillis));
    }

    /** Every lost segment ends before this. */
    long laneMillis() {
        return Math.max(laneLimitMillis(atMillis, reach), atMillis + leadMillis + reach.skewMillis());
    }

    /**
     * A lease that had run out may have passed to another process in the lost time. Its row would now let the former
     * holder renew, over the other's range.
     */
    boolean hasLapsed(WorkerRow row) {
        return endsBefore(row, atMillis + reach.skewMillis());
    }
}
