package dev.sleet.segment.internal.ledger;

import dev.sleet.segment.internal.grant.Terms;
import dev.sleet.segment.internal.store.Change;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.HorizonRow;
import dev.sleet.segment.internal.store.HorizonRow.Reach;
import dev.sleet.segment.internal.store.NamespaceRow;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One generator's part in the failover guard. It keeps its grants within a reach that the replicas know of, so that a fence
 * can tell where lost grants end. And it applies the latest fence to the namespace before anything is granted in it.
 */
final class NamespaceGuard {
    /** A lane or an ID that is further than this beyond its limit was pushed there by bad clocks, and not by demand. */
    static final long SLACK_MILLIS = 250;

    private static final long NOTE_USE_EVERY_MILLIS = Duration.ofHours(1).toMillis();

    /** By then, every lease with a horizon that is no longer in use has ended. */
    private static final long FORGET_AFTER_MILLIS = Duration.ofDays(2).toMillis();

    private final Terms terms;
    private final Holdings holdings;
    private volatile String appliedToken = "";
    private volatile Reach allowed;

    NamespaceGuard(Terms terms, Holdings holdings) {
        this.terms = terms;
        this.holdings = holdings;
        this.allowed = new Reach(terms.horizonMillis(), terms.skewMillis());
    }

    /** Returns how far ahead this generator may be granted anything, as of its last lease request. */
    Reach allowed() {
        return allowed;
    }

    /**
     * Returns the database's time, unless its clock is far behind the generator's. A fence that is placed too late only
     * holds up claims, but one that is too early repeats IDs.
     */
    long nowMillis(GuardReading guard, long referenceMillis) {
        return referenceMillis - guard.nowMillis() > terms.skewMillis() ? referenceMillis : guard.nowMillis();
    }

    /** Applies the latest fence, once for each token. If it returns true, rows that were read have to be read again. */
    boolean applyFence(Attempt attempt, GuardReading guard, long referenceMillis) {
        String token = guard.server().token();
        if (!guard.isOn() || guard.generation() == 0 || token.equals(appliedToken)) {
            return false;
        }
        long ageMillis = guard.nowMillis() - guard.row().fencedAtMillis();
        long fencedAtMillis = nowMillis(guard, referenceMillis) - Math.max(0, ageMillis);
        NamespaceRow namespace = NamespaceLedger.stored(attempt.tables(), terms);
        Reach reach = NamespaceFence.recordedReach(attempt.tables(), terms.namespace())
                .orElse(NamespaceFence.USUAL_REACH)
                .max(new Reach(terms.horizonMillis(), terms.skewMillis()));
        NamespaceFence.Plan plan =
                NamespaceFence.plan(attempt.tables(), namespace, fencedAtMillis, reach, /* locks= */ true);
        if (NamespaceFence.isDue(guard, plan.laneRecord())) {
            plan.apply(attempt.tables(), guard);
        } else if (ageMillis >= 0) {
            // Sleet 0.2.0 may have applied it, and knows nothing of the horizon on record.
            attempt.tables().holdWorkers(terms.namespace(), plan.fence().heldUntilMillis());
        }
        attempt.afterCommit(() -> appliedToken = token);
        return true;
    }

    /** Puts this generator's settings on record, and returns how much of them it may use. */
    Reach recordReach(Attempt attempt, GuardReading guard, boolean takesLease) {
        Reach own = new Reach(terms.horizonMillis(), terms.skewMillis());
        Reach usable = own;
        if (guard.isOn()) {
            HorizonRow stored =
                    attempt.tables().guard().horizon(terms.namespace()).orElse(null);
            HorizonRow next = recorded(stored, takesLease ? own : new Reach(0, own.skewMillis()), guard);
            if (!next.equals(stored)) {
                attempt.tables().guard().writeHorizon(new Change<>(stored, next));
            }
            usable = own.min(safeReach(next, guard));
        }
        Reach result = usable;
        attempt.afterCommit(() -> allowed = result);
        return result;
    }

    /** Puts back the namespace's rows, which have lost writes with no sign of it, and fences. */
    void restore(Attempt attempt, GuardReading guard, Holdings.Namespace held) {
        attempt.fenceAndRefuseIfLost(Repairs.restoreNamespace(attempt.tables(), guard, held, holdings), guard);
    }

    /** Call this before reading the rows, or a grant that commits in between would look like a loss. */
    Holdings.Namespace held() {
        return holdings.namespace(terms);
    }

    private HorizonRow recorded(@Nullable HorizonRow stored, Reach own, GuardReading guard) {
        long nowMillis = guard.nowMillis();
        boolean isForgotten =
                stored != null && own.horizonMillis() > 0 && nowMillis - stored.lastUsedMillis() > FORGET_AFTER_MILLIS;
        Reach longest = stored == null || isForgotten ? own : own.max(stored.longest());
        if (stored == null || !longest.equals(stored.longest())) {
            Reach before = stored == null ? NamespaceFence.USUAL_REACH : safeReach(stored, guard);
            return new HorizonRow(
                    terms.namespace(), longest, nowMillis, before.min(NamespaceFence.assumed(longest)), nowMillis);
        }
        boolean isInUse = own.horizonMillis() == longest.horizonMillis()
                && Math.abs(nowMillis - stored.lastUsedMillis()) > NOTE_USE_EVERY_MILLIS;
        return isInUse
                ? new HorizonRow(terms.namespace(), longest, stored.raisedAtMillis(), stored.safe(), nowMillis)
                : stored;
    }

    private static Reach safeReach(HorizonRow row, GuardReading guard) {
        boolean hasAged = Math.abs(guard.nowMillis() - row.raisedAtMillis()) >= guard.maxLostMillis();
        return hasAged ? NamespaceFence.assumed(row.longest()) : row.safe();
    }
}
