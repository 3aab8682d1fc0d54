package dev.sleet.segment.simulation;

import dev.sleet.core.IdLayout;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.KeyOutcome;
import dev.sleet.segment.internal.grant.KeyRequest;
import dev.sleet.segment.internal.grant.LaneResult;
import dev.sleet.segment.internal.grant.LeaseResult;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.ServerRow;
import dev.sleet.segment.internal.store.WorkerRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Checks that no two grants overlap, unless the promise excuses one of them. At each loss it excuses a grant if, and only
 * if, both defences fail: no holder that is in touch will report it, and either the database looks the same or the grant
 * lies beyond the allowance. It works the allowance out from the documented rule, and not with the ledger's code.
 */
final class Promise {
    /** A range {@code [from, to)} of a counter, of the lane or of one worker ID, and how far ahead a lease was put. */
    static final class Grant {
        final Holder holder;
        final long from;
        long atMillis;
        long to;
        long horizonMillis;
        boolean isExcused;

        Grant(Holder holder, long from, long to, long atMillis) {
            this.holder = holder;
            this.from = from;
            this.to = to;
            this.atMillis = atMillis;
        }

        @Override
        public String toString() {
            return "[" + from + ", " + to + ") of " + holder;
        }
    }

    private final Map<KeyRequest, List<Grant>> counters = new LinkedHashMap<>();
    private final Map<Integer, Map<String, Grant>> leases = new TreeMap<>();
    private final List<Grant> lane = new ArrayList<>();
    private final Database database;
    private final VirtualTimeline time;
    private final Map<String, Long> tally;

    Promise(Database database, VirtualTimeline time, Map<String, Long> tally) {
        this.database = database;
        this.time = time;
        this.tally = tally;
    }

    void grantedKey(Holder holder, KeyRequest counter, KeyOutcome.Granted values) {
        Grant grant = new Grant(holder, values.first(), values.first() + values.count(), time.trueMillis());
        List<Grant> earlier = counters.computeIfAbsent(counter, unused -> new ArrayList<>());
        check(counter.name(), grant, earlier);
        earlier.add(grant);
    }

    void grantedLane(Holder holder, LaneResult segment) {
        Grant grant = new Grant(
                holder, segment.firstMillis(), segment.firstMillis() + segment.lengthMillis(), time.trueMillis());
        check("the lane", grant, lane);
        lane.add(grant);
    }

    void grantedLease(Holder holder, LeaseResult.Held held) {
        Map<String, Grant> ofWorker = leases.computeIfAbsent(held.workerId(), unused -> new LinkedHashMap<>());
        Grant grant = ofWorker.computeIfAbsent(holder.token(), token -> new Grant(holder, held.fromMillis(), 0, 0));
        grant.to = held.untilMillis();
        grant.horizonMillis = Math.max(grant.horizonMillis, held.horizonMillis());
        grant.atMillis = time.trueMillis();
        check("worker " + held.workerId(), grant, ofWorker.values());
    }

    void released(Holder holder, long lastIdMillis) {
        leases.values().stream()
                .map(ofWorker -> ofWorker.get(holder.token()))
                .filter(Objects::nonNull)
                .forEach(grant -> grant.to = Math.max(grant.from, Math.min(grant.to, lastIdMillis)));
    }

    /**
     * Call this once the database has been put back, and the holders that are to miss the pause have been chosen.
     *
     * @param looksDifferent whether the server or its tables are not those that wrote the state
     * @param isSamePrimary whether the state is one of the primary that has just ended
     */
    void lost(long lostMillis, boolean looksDifferent, boolean isSamePrimary) {
        counters.forEach((counter, grants) -> {
            long stored = storedValue(counter.name());
            long reported = Math.max(stored, highestInTouch(grants));
            long reach = looksDifferent ? reported + allowance(counter, reported, lostMillis) : reported;
            judge("keys", grants, stored, reported, grant -> grant.to <= reach);
        });
        long laneStored = new IdSpace(IdLayout.DEFAULT).timeOfLaneCounter(storedValue("@default"));
        judge("lane", lane, laneStored, Math.max(laneStored, highestInTouch(lane)), grant -> looksDifferent);

        long recordedHorizon = database.inspect(tables -> tables.guard().horizon("default"))
                .map(row -> row.longest().horizonMillis())
                .orElse(Long.MAX_VALUE);
        long lostFromMillis = time.trueMillis() - lostMillis;
        leases.forEach((worker, ofWorker) -> {
            Optional<WorkerRow> row = database.inspect(tables -> tables.lockWorker("default", worker));
            for (Grant grant : ofWorker.values()) {
                boolean isStored = row.filter(
                                stored -> stored.untilMillis() >= grant.to && stored.fromMillis() >= grant.from)
                        .isPresent();
                // A horizon is promised if it is on record, or was used within maxLostTime of the surviving state.
                boolean isKnown = grant.horizonMillis <= recordedHorizon
                        || (isSamePrimary
                                && grant.atMillis - lostFromMillis < Database.MAX_LOST_TIME.toMillis()
                                && grant.atMillis > lostFromMillis);
                judge("leases", grant, isStored, grant.holder.isInTouch(), looksDifferent && isKnown);
            }
        });
    }

    private void judge(String kind, List<Grant> grants, long stored, long reported, Predicate<Grant> isAllowedFor) {
        grants.forEach(grant -> judge(kind, grant, grant.to <= stored, grant.to <= reported, isAllowedFor.test(grant)));
    }

    private void judge(String kind, Grant grant, boolean isStored, boolean isReported, boolean isAllowedFor) {
        if (!isStored && !grant.isExcused) {
            grant.isExcused = !isReported && !isAllowedFor;
            String verdict = isReported ? "reported" : isAllowedFor ? "left to the fence" : "excused";
            tally.merge("lost grants of " + kind + " " + verdict, 1L, Long::sum);
        }
    }

    /** The documented allowance, without its term for recorded use, which only adds to it. */
    private long allowance(KeyRequest counter, long from, long lostMillis) {
        KeyRequest.Series series = counter.series();
        long least = series == null ? 1_000_000 : series.range() / 10;
        CeilingRow ceiling = database.inspect(tables -> tables.guard().ceilings(List.of(counter.name())))
                .get(counter.name());
        long headroom =
                ceiling == null ? least : Math.max(least, ceiling.bound().headroom());
        long earlierMillis = database.inspect(tables -> tables.guard().fences()).stream()
                .filter(fence -> ceiling != null && fence.generation() > ceiling.generation())
                .mapToLong(ServerRow.Fence::lostMillis)
                .sum();
        double headrooms = Math.min(10, 1 + (double) (lostMillis + earlierMillis) / Database.MAX_LOST_TIME.toMillis());
        long range = series == null ? 0 : series.range();
        while (series != null && range <= from) {
            range *= 10;
        }
        long cap = series == null ? Long.MAX_VALUE : (range - 1 - from) / (series.isDated() ? 2 : 10);
        return Math.min((long) (headrooms * headroom), cap);
    }

    private long storedValue(String name) {
        CounterRow row = database.inspect(
                        tables -> tables.counters(CounterTable.ID_SEGMENT).read(List.of(name)))
                .get(name);
        return row == null ? 1 : row.next();
    }

    private static long highestInTouch(List<Grant> grants) {
        return grants.stream()
                .filter(grant -> grant.holder.isInTouch())
                .mapToLong(grant -> grant.to)
                .max()
                .orElse(0);
    }

    private void check(String what, Grant grant, Collection<Grant> others) {
        // The latest loss could not judge a grant that was still on its way.
        grant.isExcused |= grant.holder.hearsOfLostGrant && !grant.holder.isInTouch();
        tally.merge("grants checked", 1L, Long::sum);
        for (Grant other : others) {
            boolean overlaps = !other.equals(grant) && Math.max(grant.from, other.from) < Math.min(grant.to, other.to);
            if (overlaps && !other.isExcused && !grant.isExcused) {
                throw new Repeat("In " + what + ", " + grant + " overlaps " + other);
            } else if (overlaps) {
                tally.merge("excused overlaps", 1L, Long::sum);
            }
        }
    }

    /** A broken promise. */
    static final class Repeat extends AssertionError {
        private static final long serialVersionUID = 1L;

        Repeat(String message) {
            super(message);
        }
    }
}
