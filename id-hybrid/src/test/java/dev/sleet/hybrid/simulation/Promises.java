package dev.sleet.hybrid.simulation;

import dev.sleet.core.ClockException;
import dev.sleet.core.DecodedId;
import dev.sleet.core.IdException;
import dev.sleet.core.RollbackPolicy;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.IdRange;
import dev.sleet.segment.internal.grant.KeyOutcome;
import dev.sleet.segment.internal.grant.LaneResult;
import dev.sleet.segment.internal.grant.LeaseResult;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import dev.sleet.segment.internal.store.Store;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Checks each call against the four promises. It goes by true time and the messages sent, never by status(). */
final class Promises {
    static final String KEY = "order";

    /** Clocks are read in whole milliseconds, and carried time is built from two such readings. */
    private static final long ROUNDING_MILLIS = 2;

    /** By then, every request that was harmed has ended, and its successor has been sent and answered. */
    private static final long RECOVERY_MILLIS = 2 * Link.LONGEST_DELAY_MILLIS + 2_000;

    private final Scenario scenario;
    private final VirtualTimeline time;
    private final SharedDatabase database;
    private final Tally tally;
    private final List<Node> holders = new ArrayList<>();
    private final Set<Long> ids = new HashSet<>();
    private final Set<Long> keyIds = new HashSet<>();
    private final NavigableMap<Long, IdRange> laneSegments = new TreeMap<>();
    private long latestTime;

    /** What held when a call began. */
    record Call(
            Node node,
            long startedAt,
            long lastId,
            long lastKeyId,
            long lastDrawn,
            LeaseResult.Held lease,
            Set<Store.Queue> failing,
            boolean blocked) {}

    Promises(Scenario scenario, VirtualTimeline time, SharedDatabase database, Tally tally) {
        this.scenario = scenario;
        this.time = time;
        this.database = database;
        this.tally = tally;
    }

    Call begin(Node node) {
        return new Call(
                node,
                time.trueMillis(),
                node.lastId,
                node.lastKeyId,
                node.lastDrawn(),
                node.lease,
                Set.copyOf(node.failing),
                node.blockedUntil >= time.trueMillis());
    }

    /** Returns the latest time in any ID, lease or segment, which the clocks have to pass before all can be normal. */
    long latestTime() {
        return latestTime;
    }

    void issued(Call call, long[] batch) {
        long before = call.lastId();
        for (long id : batch) {
            DecodedId parts = scenario.layout().decode(id);
            long floor = before;
            check(ids.add(id), () -> "Promise 1: " + call.node() + " repeated " + parts);
            check(isGranted(call.node(), id, parts), () -> "Promise 1: " + call.node() + " was never granted " + parts);
            check(id > floor, () -> "Promise 2: " + call.node() + " issued " + parts + " below an earlier ID");
            checkTime(call, parts);
            latestTime = Math.max(latestTime, parts.time().toEpochMilli());
            tally.count(parts.fromSegment() ? Tally.Kind.LANE_IDS : Tally.Kind.LEASE_IDS);
            before = id;
        }
        call.node().lastId = Math.max(call.node().lastId, before);
    }

    void issuedForKey(Call call, long id) {
        // A jump that a second failover loses is beyond the allowance. LossSimulation tells those cases apart.
        check(
                keyIds.add(id) || database.failovers() > 1,
                () -> "Promise 1: " + call.node() + " repeated " + id + " for a key");
        check(isGrantedForKey(call.node(), id), () -> "Promise 1: " + call.node() + " was never granted " + id);
        check(id > call.lastKeyId(), () -> "Promise 2: " + call.node() + " issued " + id + " below an earlier ID");
        call.node().lastKeyId = Math.max(call.node().lastKeyId, id);
        tally.count(Tally.Kind.KEY_IDS);
    }

    void failed(Call call, IdException failure) {
        Node node = call.node();
        boolean byPolicy =
                failure instanceof ClockException && scenario.policy().kind() == RollbackPolicy.Kind.STRICT;
        boolean nothingLeft = node.lease == null || timeOf(node.lastDrawn()) >= node.lease.untilMillis();
        check(
                byPolicy || (failure instanceof UnavailableException && nothingLeft),
                () -> "Promise 3: " + node + " failed while it held " + node.lease + ": " + failure);
        tally.count(Tally.Kind.ALLOWED_FAILURES);
    }

    /** The reserve is there for outages, so nothing but counting on may use it up. */
    void keptReserve(Call call, long id) {
        if (call.lease() != null && call.lease().equals(call.node().lease)) {
            long reserveFrom =
                    call.lease().untilMillis() - scenario.leaseHorizon().toMillis() / 10;
            long lastTime = timeOf(call.lastDrawn());
            check(
                    lastTime >= call.lease().untilMillis() || timeOf(id) <= Math.max(lastTime, reserveFrom) + 1,
                    () -> "Promise 3: " + call.node() + " skipped part of the reserve of " + call.lease());
        }
    }

    /** A wait for the database can be followed by one of a quarter as long for ID time to come within the skew. */
    void keptDeadline(Call call) {
        long took = time.trueMillis() - call.startedAt();
        check(
                took <= Scenario.CALL_TIMEOUT.toMillis() * 5 / 4 + ROUNDING_MILLIS,
                () -> "Promise 3: a call on " + call.node() + " took " + took + " ms");
    }

    private void checkTime(Call call, DecodedId parts) {
        if (scenario.faultyClocks() == Scenario.FaultyClocks.ALL || !call.node().startedOnGoodClocks) {
            return;
        }
        long allowed = scenario.maxClockSkew().toMillis() + ROUNDING_MILLIS;
        long ahead = parts.time().toEpochMilli() - time.trueMillis();
        long behind = call.startedAt() - parts.time().toEpochMilli();
        // A fence moves the lane ahead, and a process with no lease uses it wherever it stands.
        long fenced = database.failovers() == 0 ? 0 : database.laneLeadMillis();
        check(
                ahead <= Math.max(allowed, fenced + scenario.maxLead().toMillis() + ROUNDING_MILLIS),
                () -> "Promise 4: " + call.node() + " issued " + parts + ", " + ahead + " ms ahead");
        // In an outage, promise 3 wins: ID time may stand still until the process has heard that it is over.
        // Likewise while a fence has the lane beyond the skew, which makes a process keep to its older segment.
        if (!call.blocked()
                && !(parts.fromSegment()
                        && fenced > 0
                        && call.startedAt() < database.fencedAt() + fenced + RECOVERY_MILLIS)
                && Math.max(database.openSince(), call.node().hinderedUntil()) < call.startedAt() - RECOVERY_MILLIS
                && !call.failing().contains(Store.Queue.LEASE)
                && !call.failing().contains(Store.Queue.LANE)) {
            check(
                    behind <= allowed,
                    () -> "Promise 4: " + call.node() + " issued " + parts + ", " + behind + " ms behind");
            tally.count(Tally.Kind.TIMES_CHECKED);
        }
    }

    /** A row must never give one process a millisecond that another has used, or still believes to be its own. */
    void committed(Node writer, LeaseResult.Held row) {
        latestTime = Math.max(latestTime, row.untilMillis());
        for (Node other : holders) {
            for (LeaseResult.Held held : other.equals(writer) ? List.<LeaseResult.Held>of() : other.leases) {
                long end = other.closed ? Math.min(held.untilMillis(), timeOf(other.lastId)) : held.untilMillis();
                check(
                        held.workerId() != row.workerId()
                                || Math.max(held.fromMillis(), row.fromMillis()) >= Math.min(end, row.untilMillis()),
                        () -> "Promise 1: " + writer + " wrote " + row + " over " + other + "'s " + held);
            }
        }
    }

    /** Takes note of what a reply grants to a process. */
    void heard(Node node, Object reply) {
        if (reply instanceof LeaseResult answer) {
            heardOfLease(node, answer.outcome() instanceof LeaseResult.Held held ? held : null);
        } else if (reply instanceof LaneResult grant) {
            heardOfLane(node, grant.range());
        } else if (reply instanceof Map<?, ?> outcomes && outcomes.get(KEY) instanceof KeyOutcome.Granted grant) {
            node.keySegments.add(grant);
        }
    }

    /** Two segments that overlap break the promise, even if neither process goes on to issue the same ID. */
    private void heardOfLane(Node node, IdRange segment) {
        Map.Entry<Long, IdRange> below = laneSegments.floorEntry(segment.last());
        check(
                below == null || below.getValue().last() < segment.first(),
                () -> "Promise 1: " + node + " was granted " + segment + " over " + below.getValue());
        laneSegments.put(segment.first(), segment);
        node.laneSegments.add(segment);
        latestTime = Math.max(latestTime, timeOf(segment.last()) + 1);
    }

    /** A visit that wrote no row has found the lease lost, or no worker free. */
    private void heardOfLease(Node node, LeaseResult.Held row) {
        if (node.lease != null && row == null && !node.closed) {
            tally.count(Tally.Kind.LEASES_LOST);
        }
        node.lease = row;
        if (row != null) {
            if (node.leases.isEmpty()) {
                holders.add(node);
            }
            node.leases.removeIf(old -> old.workerId() == row.workerId()
                    && old.fromMillis() == row.fromMillis()
                    && old.untilMillis() <= row.untilMillis());
            node.leases.add(row);
        }
    }

    private boolean isGranted(Node node, long id, DecodedId parts) {
        long millis = parts.time().toEpochMilli();
        if (!parts.fromSegment()) {
            return node.leases.stream()
                    .anyMatch(row -> row.workerId() == parts.worker()
                            && row.fromMillis() < millis
                            && millis <= row.untilMillis());
        }
        for (int i = node.laneSegments.size() - 1; i >= 0; i--) {
            if (node.laneSegments.get(i).contains(id)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isGrantedForKey(Node node, long value) {
        return node.keySegments.stream()
                .anyMatch(grant -> grant.first() <= value && value < grant.first() + grant.count());
    }

    private long timeOf(long id) {
        return scenario.layout().decode(id).time().toEpochMilli();
    }

    static void check(boolean holds, Supplier<String> broken) {
        if (!holds) {
            throw new AssertionError(broken.get());
        }
    }
}
