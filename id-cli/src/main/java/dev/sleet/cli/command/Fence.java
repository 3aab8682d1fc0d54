package dev.sleet.cli.command;

import dev.sleet.admin.Figures;
import dev.sleet.core.SetupException;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.CounterTable;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.NamespaceRow;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.WorkerRow;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;

/**
 * Puts a namespace's new leases and lane segments above all that a database may have granted and forgotten. Those
 * grants were placed by time, so the margin is one of time too, and does not depend on how much was lost.
 */
record Fence(Duration leaseHorizon, Duration maxClockSkew) {
    /** {@code laneWasAhead} means that lost grants may lie beyond the margin. */
    record Change(
            String namespace,
            Instant heldUntil,
            int leasesEnded,
            long laneFrom,
            long laneTo,
            Instant laneTime,
            boolean laneWasAhead) {}

    /** A lease ends a horizon after its holder's time, which may be ahead by the allowed skew. */
    Duration hold() {
        return leaseHorizon.plus(maxClockSkew);
    }

    /** A segment starts above its holder's time, likewise ahead, and with a head start that is less than the skew. */
    Duration laneMargin() {
        return maxClockSkew.multipliedBy(2);
    }

    /** Works out the change, and makes it if {@code confirmed}. Otherwise it neither writes nor locks. */
    Change raise(Tables tables, NamespaceRow namespace, InstantSource localClock, boolean confirmed) {
        long now = now(tables, localClock);
        List<WorkerRow> workers = tables.workers(namespace.name());
        checkHold(namespace.name(), workers);
        String laneName = Names.laneOf(namespace.name());
        Counters counters = tables.counters(CounterTable.ID_SEGMENT);
        CounterRow locked = confirmed ? counters.lockOrCreate(laneName, 0) : null;
        long from = locked != null ? locked.next() : Keys.laneCounter(counters.all(), namespace.name());
        IdSpace space = new IdSpace(namespace.layout());
        long laneTime = space.timeOfLaneCounter(from);
        long newTime = Math.min(
                space.lastTime() + 1, Math.max(now, laneTime) + laneMargin().toMillis());
        long to = Math.max(from, space.laneCounterAt(newTime));
        long heldUntil = Math.max(namespace.heldUntil(), now + hold().toMillis());
        List<WorkerRow> lapsed =
                workers.stream().filter(row -> hasLapsed(row, now)).toList();
        if (locked != null) {
            tables.holdWorkers(namespace.name(), heldUntil);
            counters.advance(locked, to);
            lapsed.forEach(row -> endLease(tables, namespace.name(), row.workerId(), now));
        }
        return new Change(
                namespace.name(),
                Instant.ofEpochMilli(heldUntil),
                lapsed.size(),
                from,
                to,
                Instant.ofEpochMilli(newTime),
                laneTime > now + laneMargin().toMillis());
    }

    /** A lease's length shows its holder's horizon. No horizon is over a day, so a longer one is a bad clock's. */
    private void checkHold(String namespace, List<WorkerRow> workers) {
        long longest = workers.stream()
                .filter(row -> row.token() != null)
                .mapToLong(row -> row.until() - row.lastSeen())
                .filter(length -> length <= Duration.ofDays(1).toMillis())
                .max()
                .orElse(0);
        if (longest > hold().toMillis()) {
            throw new SetupException("A lease in the namespace " + namespace + " runs for "
                    + Figures.duration(Duration.ofMillis(longest)) + ", longer than the hold of "
                    + Figures.duration(hold())
                    + ". Pass --lease-horizon " + (longest + 999) / 1000 + "s, or more.");
        }
    }

    /** One clock that is behind would fence too little, and one that is far ahead would push the lane for good. */
    private long now(Tables tables, InstantSource localClock) {
        // Read on both sides, so that a slow reply cannot pass for skew.
        long before = localClock.millis();
        long database = tables.clockMillis();
        long local = localClock.millis();
        if (Math.max(before - database, database - local) > maxClockSkew.toMillis()) {
            throw new SetupException(
                    "The database's clock shows " + Instant.ofEpochMilli(database) + " and this machine's "
                            + Instant.ofEpochMilli(local) + ". Put the wrong one right, and run this again.");
        }
        return Math.max(database, local);
    }

    /**
     * A lease that had run out may have passed to another process in the lost time. The restored row would let its
     * former holder renew, over the other's range.
     */
    private boolean hasLapsed(WorkerRow row, long now) {
        return row.token() != null && row.until() < now + maxClockSkew.toMillis();
    }

    private void endLease(Tables tables, String namespace, int worker, long now) {
        tables.lockWorker(namespace, worker)
                .filter(row -> hasLapsed(row, now))
                .map(row -> new WorkerRow(
                        worker, null, row.holder(), row.from(), row.until(), row.lastSeen(), row.skewMillis()))
                .ifPresent(row -> tables.updateWorker(namespace, row));
    }
}
