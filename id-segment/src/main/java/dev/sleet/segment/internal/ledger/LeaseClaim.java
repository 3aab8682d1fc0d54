package dev.sleet.segment.internal.ledger;

import dev.sleet.segment.internal.ledger.LeaseLedger.Standing;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.WorkerRow;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** One attempt to claim a worker ID, within a transaction. */
record LeaseClaim(Tables tables, Terms terms, GuardReading guard, String token, Standing now) {
    /** Locks the row that has this token, if one of {@code rows} had it and still does. */
    static Optional<WorkerRow> lockRowOf(Tables tables, String namespace, List<WorkerRow> rows, String token) {
        return rows.stream()
                .filter(row -> token.equals(row.token()))
                .findFirst()
                .flatMap(row -> tables.lockWorker(namespace, row.workerId()))
                .filter(row -> token.equals(row.token()));
    }

    /** Tries the free worker IDs in a random order, so that processes which start together rarely meet. */
    LeaseReply run(RandomGenerator random) {
        List<WorkerRow> rows = tables.workers(terms.namespace());
        BitSet free = new BitSet();
        terms.workersIn(guard.region()).forEach(free::set);
        List<WorkerRow> allowed = rows.stream()
                .filter(row -> row.workerId() >= 0 && free.get(row.workerId()))
                .toList();
        Optional<WorkerRow> alreadyOurs =
                lockRowOf(tables, terms.namespace(), allowed, token).flatMap(this::extend);
        if (alreadyOurs.isPresent()) {
            return held(alreadyOurs.get());
        }
        long heldUntilMillis = NamespaceLedger.stored(tables, terms).heldUntilMillis();
        if (heldUntilMillis >= now.referenceMillis()) {
            return new LeaseReply.OnHold(
                    heldUntilMillis,
                    "No worker ID can be claimed until " + Instant.ofEpochMilli(heldUntilMillis)
                            + ", because a failover or `sleet advance` has put claims on hold."
                            + " IDs come from segments until then.");
        }
        allowed.stream().filter(row -> !isFree(row)).forEach(row -> free.clear(row.workerId()));
        while (!free.isEmpty()) {
            int worker = free.stream()
                    .skip(random.nextInt(free.cardinality()))
                    .findFirst()
                    .orElseThrow();
            free.clear(worker);
            boolean hasRow = allowed.stream().anyMatch(row -> row.workerId() == worker);
            Optional<WorkerRow> claimed = hasRow ? takeOver(worker, heldUntilMillis) : insert(worker, heldUntilMillis);
            if (claimed.isPresent()) {
                return held(claimed.get());
            }
        }
        return new LeaseReply.NoneFree("None of workerIds=" + terms.firstWorker() + ".." + terms.lastWorker()
                + (guard.region().count() > 1 ? " in this region" : "")
                + " is free. IDs come from segments until one is.");
    }

    private Optional<WorkerRow> extend(WorkerRow own) {
        return replace(own, own.renewed(untilMillis(), now.referenceMillis(), now.skewMillis()));
    }

    private Optional<WorkerRow> takeOver(int worker, long heldUntilMillis) {
        return tables.lockWorker(terms.namespace(), worker)
                .filter(this::isFree)
                .flatMap(locked -> replace(locked, newRow(worker, Math.max(locked.untilMillis(), heldUntilMillis))));
    }

    private Optional<WorkerRow> insert(int worker, long heldUntilMillis) {
        return Optional.of(newRow(worker, heldUntilMillis)).filter(row -> tables.insertWorker(terms.namespace(), row));
    }

    private Optional<WorkerRow> replace(WorkerRow read, WorkerRow next) {
        return Optional.of(next).filter(row -> tables.replaceWorker(terms.namespace(), read, row));
    }

    private WorkerRow newRow(int worker, long oldEndMillis) {
        long fromMillis = Math.max(oldEndMillis, now.lastIdMillis());
        return new WorkerRow(
                worker, token, terms.holder(), fromMillis, untilMillis(), now.referenceMillis(), now.skewMillis());
    }

    private long untilMillis() {
        return now.latestMillis() + terms.horizonMillis();
    }

    /** A released row may end a little ahead of the clock, yet below where this process starts anyway. */
    private boolean isFree(WorkerRow row) {
        return row.token() == null ? row.untilMillis() <= now.latestMillis() : !row.isLiveAt(now.referenceMillis());
    }

    private LeaseReply held(WorkerRow row) {
        return new LeaseReply.Held(row, guard.generation());
    }
}
