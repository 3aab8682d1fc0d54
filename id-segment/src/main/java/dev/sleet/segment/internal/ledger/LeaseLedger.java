package dev.sleet.segment.internal.ledger;

import static dev.sleet.core.internal.Timeline.NANOS_PER_MILLI;

import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.grant.ClockReading;
import dev.sleet.segment.internal.grant.LeaseRequest;
import dev.sleet.segment.internal.grant.LeaseResult;
import dev.sleet.segment.internal.grant.Terms;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.HorizonRow.Reach;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.WorkerRow;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The transactions on a namespace's worker rows. They keep one invariant: no ID has been or will be issued under a worker
 * ID beyond its row's end, and each claim starts above that end. Clocks only choose which row to claim.
 */
final class LeaseLedger {
    private static final long SHORT_WAIT_MILLIS = 1_000;

    private final Terms terms;
    private final String name;
    private final Timeline timeline;
    private final Holdings holdings;
    private final NamespaceGuard namespace;

    /** A renewal that is still on its way must not put back a lease that has been released. */
    private volatile @Nullable String releasedToken;

    /**
     * Where the process stands as the transaction runs.
     *
     * @param lastIdMillis the time of its last ID, as far as a lease may follow it
     * @param skewMillis its wall clock minus the database's
     */
    private record Standing(long referenceMillis, long lastIdMillis, long skewMillis, long horizonMillis) {
        long latestMillis() {
            return Math.max(referenceMillis, lastIdMillis);
        }

        long untilMillis() {
            return latestMillis() + horizonMillis;
        }
    }

    LeaseLedger(Terms terms, Timeline timeline, Holdings holdings, NamespaceGuard namespace) {
        this.terms = terms;
        this.name = terms.namespace();
        this.timeline = timeline;
        this.holdings = holdings;
        this.namespace = namespace;
    }

    /** Returns whether the row has passed from the holder of this token, and of a lease with this start, to another. */
    static boolean isTakenOver(WorkerRow stored, @Nullable String token, long fromMillis) {
        return stored.fromMillis() > fromMillis
                || (stored.fromMillis() == fromMillis
                        && stored.token() != null
                        && !stored.token().equals(token));
    }

    static void write(Tables tables, Terms terms, Optional<WorkerRow> read, WorkerRow next) {
        boolean isWritten = read.isPresent()
                ? tables.replaceWorker(terms.namespace(), read.get(), next)
                : tables.insertWorker(terms.namespace(), next);
        if (!isWritten) {
            throw tables.conflict("id_worker");
        }
    }

    LeaseResult claimOrRenew(Attempt attempt, LeaseRequest request) {
        Tables tables = attempt.tables();
        Holdings.Namespace holding = namespace.held();
        ClockReading clock =
                ClockReading.ofDatabase(tables::clockMillis, timeline).orElse(null);
        GuardReading guard = tables.guard().read();
        String token = request.token();
        LeaseResult.Held held = request.held();
        if (token != null && held != null && !attempt.isOpen(guard) && hasAnotherOwner(tables, token, held)) {
            return new LeaseResult(clock, lost(held, "has another owner"));
        }
        attempt.requireOpen(guard);

        long nanos = timeline.nanoTime();
        long waitedMillis = (nanos - request.sentAtNanos()) / NANOS_PER_MILLI;
        long skewMillis =
                clock == null ? request.skewMillis() : request.wallMillis() + waitedMillis - clock.millisAt(nanos);
        // Two clocks that agree are believed, as they will be by the generator once it has the reply.
        boolean clocksAgree = clock != null && Math.abs(skewMillis) <= terms.skewMillis();
        // A short wait costs the lease nothing that matters, and an application's own clock may be standing still.
        boolean hasWaitedLong = waitedMillis > Math.min(SHORT_WAIT_MILLIS, terms.horizonMillis() / 10);
        long referenceMillis =
                (clocksAgree ? request.wallMillis() : request.referenceMillis()) + (hasWaitedLong ? waitedMillis : 0);
        namespace.applyFence(attempt, guard, referenceMillis);
        Reach reach = namespace.recordReach(attempt, guard, token != null);
        if (token == null) {
            return new LeaseResult(clock, new LeaseResult.NotAsked());
        }
        long nowMillis = namespace.nowMillis(guard, referenceMillis);
        Standing now = new Standing(
                withinReach(guard, referenceMillis, nowMillis, reach),
                withinReach(guard, request.lastIdMillis(), nowMillis, reach),
                skewMillis,
                reach.horizonMillis());
        return new LeaseResult(
                clock,
                held == null ? claim(attempt, guard, token, now) : renew(attempt, guard, token, held, holding, now));
    }

    void beginRelease(String token, long lastIdMillis) {
        releasedToken = token;
        holdings.release(terms, token, lastIdMillis);
    }

    /** It goes by the token, as a claim whose reply was lost may have left a lease too. */
    boolean release(Attempt attempt, String token, long lastIdMillis) {
        Tables tables = attempt.tables();
        return lockRowOf(tables, tables.workers(name), token)
                .filter(row -> tables.replaceWorker(name, row, row.releasedAt(lastIdMillis)))
                .isPresent();
    }

    /** A fence allows for one skew. IDs that are further ahead than even the lane may go were pushed by bad clocks. */
    private static long withinReach(GuardReading guard, long millis, long nowMillis, Reach reach) {
        boolean isPushed = millis > NamespaceFence.laneLimitMillis(nowMillis, reach) + NamespaceGuard.SLACK_MILLIS;
        return !guard.isOn() || isPushed ? millis : Math.min(millis, nowMillis + reach.skewMillis());
    }

    private boolean hasAnotherOwner(Tables tables, String token, LeaseResult.Held held) {
        return tables.workers(name).stream()
                .anyMatch(row -> row.workerId() == held.workerId()
                        && !token.equals(row.token())
                        && isTakenOver(row, token, held.fromMillis()));
    }

    private LeaseResult.Outcome renew(
            Attempt attempt,
            GuardReading guard,
            String token,
            LeaseResult.Held held,
            Holdings.Namespace holding,
            Standing now) {
        Tables tables = attempt.tables();
        Optional<WorkerRow> stored = tables.lockWorker(name, held.workerId());
        if (token.equals(releasedToken)) {
            return lost(held, "has been released");
        }
        WorkerRow mine = holding.leases().get(held.workerId());
        if (mine != null && token.equals(mine.token()) && Repairs.hasLost(stored.orElse(null), mine)) {
            namespace.restore(attempt, guard, holding);
            stored = tables.lockWorker(name, held.workerId());
        }
        if (!guard.region().owns(held.workerId())) {
            return lost(held, "now belongs to another region");
        }
        if (stored.isEmpty() || !token.equals(stored.get().token())) {
            boolean hasSuccessor = stored.isPresent() && isTakenOver(stored.get(), token, held.fromMillis());
            return lost(
                    held,
                    hasSuccessor ? "has another owner" : "was too close to the end of its lease to outlast a failover");
        }
        WorkerRow renewed = stored.get().renewed(now.untilMillis(), now.referenceMillis(), now.skewMillis());
        write(tables, terms, stored, renewed);
        return held(attempt, renewed, now);
    }

    /** Tries the free worker IDs in a random order, so that processes which start together rarely meet. */
    private LeaseResult.Outcome claim(Attempt attempt, GuardReading guard, String token, Standing now) {
        Tables tables = attempt.tables();
        BitSet free = new BitSet();
        terms.workersIn(guard.region()).forEach(free::set);
        List<WorkerRow> rows = tables.workers(name).stream()
                .filter(row -> row.workerId() >= 0 && free.get(row.workerId()))
                .toList();
        // The token has a row already if an earlier claim's reply was lost.
        Optional<WorkerRow> own = lockRowOf(tables, rows, token)
                .flatMap(row ->
                        replace(tables, row, row.renewed(now.untilMillis(), now.referenceMillis(), now.skewMillis())));
        if (own.isPresent()) {
            return held(attempt, own.get(), now);
        }
        long heldUntilMillis = NamespaceLedger.stored(tables, terms).heldUntilMillis();
        if (heldUntilMillis >= now.referenceMillis()) {
            return new LeaseResult.OnHold(
                    heldUntilMillis,
                    "No worker ID can be claimed until " + Instant.ofEpochMilli(heldUntilMillis)
                            + ", because a failover or `sleet advance` has put claims on hold."
                            + " IDs come from segments until then.");
        }
        rows.stream().filter(row -> !isFree(row, now)).forEach(row -> free.clear(row.workerId()));
        while (!free.isEmpty()) {
            int worker = free.stream()
                    .skip(timeline.random().nextInt(free.cardinality()))
                    .findFirst()
                    .orElseThrow();
            free.clear(worker);
            Optional<WorkerRow> claimed = rows.stream().anyMatch(row -> row.workerId() == worker)
                    ? tables.lockWorker(name, worker)
                            .filter(row -> isFree(row, now))
                            .flatMap(row -> replace(
                                    tables,
                                    row,
                                    newRow(worker, token, Math.max(row.untilMillis(), heldUntilMillis), now)))
                    : Optional.of(newRow(worker, token, heldUntilMillis, now))
                            .filter(row -> tables.insertWorker(name, row));
            if (claimed.isPresent()) {
                return held(attempt, claimed.get(), now);
            }
        }
        return new LeaseResult.NoneFree("None of workerIds=" + terms.firstWorker() + ".." + terms.lastWorker()
                + (guard.region().count() > 1 ? " in this region" : "")
                + " is free. IDs come from segments until one is.");
    }

    private WorkerRow newRow(int worker, String token, long oldEndMillis, Standing now) {
        long fromMillis = Math.max(oldEndMillis, now.lastIdMillis());
        return new WorkerRow(
                worker, token, terms.holder(), fromMillis, now.untilMillis(), now.referenceMillis(), now.skewMillis());
    }

    /** A released row may end a little ahead of the clock, yet below where this process starts anyway. */
    private static boolean isFree(WorkerRow row, Standing now) {
        return row.token() == null ? row.untilMillis() <= now.latestMillis() : !row.isLiveAt(now.referenceMillis());
    }

    /** Locks the row that has this token, if one of {@code rows} had it and still does. */
    private Optional<WorkerRow> lockRowOf(Tables tables, List<WorkerRow> rows, String token) {
        return rows.stream()
                .filter(row -> token.equals(row.token()))
                .findFirst()
                .flatMap(row -> tables.lockWorker(name, row.workerId()))
                .filter(row -> token.equals(row.token()));
    }

    private Optional<WorkerRow> replace(Tables tables, WorkerRow read, WorkerRow next) {
        return Optional.of(next).filter(row -> tables.replaceWorker(name, read, row));
    }

    private LeaseResult.Held held(Attempt attempt, WorkerRow row, Standing now) {
        attempt.afterCommit(() -> {
            if (!Objects.equals(row.token(), releasedToken)) {
                holdings.addLease(terms, row);
            }
        });
        return new LeaseResult.Held(row.workerId(), row.fromMillis(), row.untilMillis(), now.horizonMillis());
    }

    private static LeaseResult.Lost lost(LeaseResult.Held held, String why) {
        return new LeaseResult.Lost("worker=" + held.workerId() + " " + why + ". Claiming anew.");
    }
}
