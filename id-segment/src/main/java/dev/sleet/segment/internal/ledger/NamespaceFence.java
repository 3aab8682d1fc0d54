package dev.sleet.segment.internal.ledger;

import dev.sleet.core.internal.IdSpace;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.WorkerRow;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Puts a namespace's new leases and lane segments above all that a database may have granted and forgotten. Those grants
 * were placed by time, so the margins are of time too, and do not depend on how much was lost. The failover guard and
 * {@code advance} both use this.
 *
 * @param fencedAtMillis a time after the last lost grant
 * @param horizonMillis the longest lease horizon in use
 * @param skewMillis how far a process's time may be ahead of the database's
 * @param leadMillis how far ahead of the database's time a lost grant may have been placed: the skew, unless the lane is
 *     known to have been further ahead
 */
record NamespaceFence(long fencedAtMillis, long horizonMillis, long skewMillis, long leadMillis) {
    /** No horizon is longer, so a lease that seems to be is a bad clock's. */
    private static final long LONGEST_HORIZON_MILLIS = Duration.ofDays(1).toMillis();

    /** A lead beyond this many skews is a lane that a bad clock pushed, which must not hold up leases for as long. */
    private static final long MOST_SKEWS_OF_HOLD = 4;

    /** A lease's length shows its holder's horizon. */
    static long longestHorizonMillis(List<WorkerRow> workers) {
        return workers.stream()
                .filter(row -> row.token() != null)
                .mapToLong(row -> row.untilMillis() - row.lastSeenMillis())
                .filter(length -> length <= LONGEST_HORIZON_MILLIS)
                .max()
                .orElse(0);
    }

    /** A lease ends a horizon after its holder's time, so every lost lease ends before this. */
    long heldUntilMillis() {
        return fencedAtMillis + horizonMillis + Math.min(leadMillis, MOST_SKEWS_OF_HOLD * skewMillis);
    }

    /** A segment starts within the lead, and neither its head start nor its length adds as much as another skew. */
    long laneMillis() {
        return fencedAtMillis + leadMillis + skewMillis;
    }

    /** Returns where the lane's counter has to be, which is never lower than it was. */
    long laneCounter(long counter, IdSpace space) {
        return Math.max(counter, space.laneCounterAt(Math.min(space.lastTime() + 1, laneMillis())));
    }

    /**
     * A lease that had run out may have passed to another process in the lost time. Its row would now let the former
     * holder renew, over the other's range.
     */
    boolean hasLapsed(WorkerRow row) {
        return row.token() != null && !row.isLiveAt(fencedAtMillis + skewMillis);
    }

    /** Holds back all claims, and ends the leases that have lapsed. Other holders keep theirs. */
    void applyToLeases(Tables tables, String namespace, List<WorkerRow> workers) {
        tables.holdWorkers(namespace, heldUntilMillis());
        for (WorkerRow seen : workers.stream().filter(this::hasLapsed).toList()) {
            Optional<WorkerRow> lapsed =
                    tables.lockWorker(namespace, seen.workerId()).filter(this::hasLapsed);
            if (lapsed.isPresent()
                    && !tables.replaceWorker(
                            namespace, lapsed.get(), lapsed.get().ended())) {
                throw tables.conflict("id_worker");
            }
        }
    }
}
