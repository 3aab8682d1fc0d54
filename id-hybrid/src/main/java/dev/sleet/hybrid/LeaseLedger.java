package dev.sleet.hybrid;

import dev.sleet.core.SetupException;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.segment.internal.store.NamespaceRow;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.WorkerRow;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * The transactions on a namespace's worker rows. They keep one invariant: no ID has been or will be issued under a worker
 * ID beyond its row's end, and each claim starts above that end. Clocks only choose which row to claim.
 */
final class LeaseLedger {
    private final Settings settings;
    private final String namespace;
    private final IdSpace space;
    private final long horizon;

    /** Where the process stands: reference time, its last ID's time, and its wall clock minus the database's. */
    record Standing(long reference, long lastIdTime, long skew) {
        long latest() {
            return Math.max(reference, lastIdTime);
        }
    }

    LeaseLedger(Settings settings) {
        this.settings = settings;
        this.namespace = settings.namespace();
        this.space = new IdSpace(settings.layout());
        this.horizon = settings.leaseHorizon().toMillis();
    }

    static void checkLayout(Settings settings, NamespaceRow stored) {
        if (!stored.layout().equals(settings.layout())) {
            throw new SetupException("namespace=" + stored.name() + " has the layout " + stored.layout() + ", not "
                    + settings.layout() + ". Use the stored layout, or another namespace.");
        }
    }

    /** Claims a free worker ID at random, so that processes which start together rarely meet. */
    Optional<Lease> claim(Tables tables, String token, Standing now) {
        List<WorkerRow> rows = tables.workers(namespace);
        if (ownRow(rows, token).isPresent()) {
            // An earlier claim was committed, but its reply was lost.
            return renew(tables, ownRow(rows, token).get().workerId(), token, now);
        }
        long heldUntil = heldUntil(tables);
        BitSet free = heldUntil < now.reference() ? freeWorkers(rows, now) : new BitSet();
        while (!free.isEmpty()) {
            int worker = pick(free);
            free.clear(worker);
            boolean exists = rows.stream().anyMatch(row -> row.workerId() == worker);
            Optional<WorkerRow> claimed = exists
                    ? takeOver(tables, worker, token, heldUntil, now)
                    : Optional.of(newRow(worker, token, heldUntil, now))
                            .filter(row -> tables.insertWorker(namespace, row));
            if (claimed.isPresent()) {
                return claimed.map(this::leaseOf);
            }
        }
        return Optional.empty();
    }

    /** Extends the lease, unless the row has another owner. */
    Optional<Lease> renew(Tables tables, int worker, String token, Standing now) {
        return lockOwn(tables, worker, token).map(row -> {
            long until = Math.max(row.until(), now.latest() + horizon);
            WorkerRow renewed =
                    new WorkerRow(worker, token, row.holder(), row.from(), until, now.reference(), now.skew());
            tables.updateWorker(namespace, renewed);
            return leaseOf(renewed);
        });
    }

    /** Gives back the part of the lease after {@code lastIdTime}, and returns whether there was a lease to give. */
    boolean release(Tables tables, String token, long lastIdTime) {
        Optional<WorkerRow> own =
                ownRow(tables.workers(namespace), token).flatMap(row -> lockOwn(tables, row.workerId(), token));
        own.ifPresent(row -> {
            long until = Math.max(row.from(), Math.min(lastIdTime, row.until()));
            long lastSeen = Math.max(row.lastSeen(), lastIdTime);
            tables.updateWorker(
                    namespace,
                    new WorkerRow(row.workerId(), null, row.holder(), row.from(), until, lastSeen, row.skewMillis()));
        });
        return own.isPresent();
    }

    private Optional<WorkerRow> takeOver(Tables tables, int worker, String token, long heldUntil, Standing now) {
        return tables.lockWorker(namespace, worker)
                .filter(locked -> isFree(locked, now))
                .map(locked -> {
                    WorkerRow row = newRow(worker, token, Math.max(locked.until(), heldUntil), now);
                    tables.updateWorker(namespace, row);
                    return row;
                });
    }

    private WorkerRow newRow(int worker, String token, long oldEnd, Standing now) {
        long from = Math.max(oldEnd, now.lastIdTime());
        return new WorkerRow(worker, token, Holder.NAME, from, now.latest() + horizon, now.reference(), now.skew());
    }

    /** A released row may end a little ahead of the clock, yet below where this process starts anyway. */
    private static boolean isFree(WorkerRow row, Standing now) {
        return row.token() == null ? row.until() <= now.latest() : row.until() < now.reference();
    }

    private BitSet freeWorkers(List<WorkerRow> rows, Standing now) {
        BitSet free = new BitSet();
        free.set(settings.firstWorker(), settings.lastWorker() + 1);
        rows.stream()
                .filter(row -> row.workerId() >= 0 && !isFree(row, now))
                .forEach(row -> free.clear(row.workerId()));
        return free;
    }

    private int pick(BitSet free) {
        int index = settings.timeline().random().nextInt(free.cardinality());
        return free.stream().skip(index).findFirst().orElseThrow();
    }

    private long heldUntil(Tables tables) {
        Optional<NamespaceRow> stored = tables.namespace(namespace);
        if (stored.isEmpty()) {
            // Only a restore from before the first start can have removed it.
            tables.insertNamespace(new NamespaceRow(namespace, settings.layout(), 0));
            return 0;
        }
        checkLayout(settings, stored.get());
        return stored.get().heldUntil();
    }

    private Optional<WorkerRow> lockOwn(Tables tables, int worker, String token) {
        return tables.lockWorker(namespace, worker).filter(row -> token.equals(row.token()));
    }

    private Optional<WorkerRow> ownRow(List<WorkerRow> rows, String token) {
        return rows.stream()
                .filter(row -> token.equals(row.token()))
                .filter(row -> row.workerId() >= settings.firstWorker() && row.workerId() <= settings.lastWorker())
                .findFirst();
    }

    private Lease leaseOf(WorkerRow row) {
        return new Lease(
                row.workerId(),
                space.workerRange(row.workerId(), row.from() + 1, row.until()),
                row.until(),
                row.until() - horizon / 10);
    }
}
