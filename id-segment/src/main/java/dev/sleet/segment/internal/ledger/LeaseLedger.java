package dev.sleet.segment.internal.ledger;

import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.WorkerRow;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * The transactions on a namespace's worker rows. They keep one invariant: no ID has been or will be issued under a worker
 * ID beyond its row's end, and each claim starts above that end. Clocks only choose which row to claim.
 *
 * <p>Each method takes a function that is called first within the transaction, where it can read the database's clock.
 */
public final class LeaseLedger {
    private final Terms terms;
    private final String namespace;
    private final Timeline timeline;
    private final GuardWatch watch;
    private final FenceCatchUp catchUp;
    private volatile boolean released;

    /** Where the process stands: reference time, its last ID's time, and its wall clock minus the database's. */
    public record Standing(long referenceMillis, long lastIdMillis, long skewMillis) {
        long latestMillis() {
            return Math.max(referenceMillis, lastIdMillis);
        }
    }

    LeaseLedger(Terms terms, Timeline timeline, GuardWatch watch, FenceCatchUp catchUp) {
        this.timeline = timeline;
        this.terms = terms;
        this.namespace = terms.namespace();
        this.watch = watch;
        this.catchUp = catchUp;
    }

    /** Claims a free worker ID. If the token has one already, from a claim whose reply was lost, it renews that. */
    public CompletableFuture<LeaseReply> claim(String token, Function<Tables, Standing> standing) {
        return watch.start(Store.Queue.LEASE, transaction -> {
            Standing now = standing.apply(transaction.tables());
            GuardReading guard = checkGuard(transaction, now);
            return new LeaseClaim(transaction.tables(), terms, guard, token, now).run(timeline.random());
        });
    }

    /** Extends the lease, unless its row has another owner. */
    public CompletableFuture<LeaseReply> renew(LeaseReply.Held held, Function<Tables, Standing> standing) {
        return watch.start(
                Store.Queue.LEASE, transaction -> renew(transaction, held, standing.apply(transaction.tables())));
    }

    /** Only calls the function and looks at the guard, for a generator that takes no lease. */
    public CompletableFuture<LeaseReply> look(Function<Tables, Standing> standing) {
        return watch.start(Store.Queue.LEASE, transaction -> {
            checkGuard(transaction, standing.apply(transaction.tables()));
            return new LeaseReply.NotAsked();
        });
    }

    /**
     * Gives back the part of the lease after the last ID, and answers whether there was a lease to give. It goes by the
     * token, as a claim whose reply was lost may have left one too.
     */
    public CompletableFuture<Boolean> release(String token, long lastIdMillis) {
        released = true;
        return watch.start(Store.Queue.LEASE, transaction -> {
            Tables tables = transaction.tables();
            return LeaseClaim.lockRowOf(tables, namespace, tables.workers(namespace), token)
                    .filter(row -> tables.replaceWorker(namespace, row, row.releasedAt(lastIdMillis)))
                    .isPresent();
        });
    }

    private GuardReading checkGuard(GuardedTransaction transaction, Standing now) {
        GuardReading guard = transaction.check();
        catchUp.applyIfDue(transaction, guard, now::referenceMillis);
        return guard;
    }

    private LeaseReply renew(GuardedTransaction transaction, LeaseReply.Held held, Standing now) {
        Tables tables = transaction.tables();
        WorkerRow mine = held.row();
        GuardReading guard = checkGuard(transaction, now);
        Optional<WorkerRow> stored = tables.lockWorker(namespace, mine.workerId());
        if (released) {
            return lost(mine, "has been released");
        }
        if (hasForgotten(stored, mine)) {
            guard = transaction.check(guard, OptionalLong.of(held.generation()));
            if (catchUp.applyIfDue(transaction, guard, now::referenceMillis)) {
                stored = tables.lockWorker(namespace, mine.workerId());
            }
            if (guard.generation() <= held.generation()) {
                transaction.raiseLostWrites("The row of worker=" + mine.workerId() + " in namespace=" + namespace
                        + " is missing or ends before " + Instant.ofEpochMilli(mine.untilMillis())
                        + ", the end already granted here.");
            }
        }
        if (!guard.region().owns(mine.workerId())) {
            return lost(mine, "now belongs to another region");
        }
        boolean isOwner =
                stored.filter(row -> Objects.equals(row.token(), mine.token())).isPresent();
        if (!isOwner && !mayRestore(stored, held, guard, now)) {
            boolean wasFenced = guard.generation() > held.generation() && !hasSuccessor(stored, mine);
            return lost(
                    mine,
                    wasFenced ? "was too close to the end of its lease to outlast a failover" : "has another owner");
        }
        long untilMillis =
                Math.max(stored.map(WorkerRow::untilMillis).orElse(0L), now.latestMillis() + terms.horizonMillis());
        // The row may start later than this process knows, if a claim that it gave up on has committed after all.
        WorkerRow current = isOwner && hasSuccessor(stored, mine) ? stored.get() : mine;
        WorkerRow renewed = current.renewed(untilMillis, now.referenceMillis(), now.skewMillis());
        boolean written = stored.isPresent()
                ? tables.replaceWorker(namespace, stored.get(), renewed)
                : tables.insertWorker(namespace, renewed);
        if (!written) {
            throw tables.conflict("id_worker");
        }
        return new LeaseReply.Held(renewed, guard.generation());
    }

    /** Nothing but a loss of writes removes a row, or takes its end below what its holder was told. */
    private static boolean hasForgotten(Optional<WorkerRow> stored, WorkerRow mine) {
        return stored.isEmpty() || stored.get().untilMillis() < mine.untilMillis();
    }

    private static boolean hasSuccessor(Optional<WorkerRow> stored, WorkerRow mine) {
        return stored.filter(row -> row.fromMillis() > mine.fromMillis()).isPresent();
    }

    /**
     * Returns whether a holder whose claim or renewals were lost may write its row again. The fence holds back other
     * claims, so it may, if its lease was live beyond doubt at the fence: then nobody can have taken it over before.
     */
    private boolean mayRestore(Optional<WorkerRow> stored, LeaseReply.Held held, GuardReading guard, Standing now) {
        WorkerRow mine = held.row();
        return guard.generation() > held.generation()
                && mine.isLiveAt(catchUp.fencedAtMillis(guard, now.referenceMillis()) + terms.skewMillis())
                && !hasSuccessor(stored, mine);
    }

    private static LeaseReply lost(WorkerRow mine, String why) {
        return new LeaseReply.Lost("worker=" + mine.workerId() + " " + why + ". Claiming anew.");
    }
}
