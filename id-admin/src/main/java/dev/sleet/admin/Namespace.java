package dev.sleet.admin;

import dev.sleet.core.IdLayout;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One space of snowflake IDs.
 *
 * @param name in lower case
 * @param layout the layout that it was first used with
 * @param workerIds how many worker IDs can be leased from this database; in a region, that is its share
 * @param heldUntil the end of a hold on new leases, after a failover or an advance; null if there is none
 * @param laneCounter the counter of its segment lane
 * @param laneTime the time that the lane has reached, or null if it has never been used
 * @param workers the live leases, in order of worker ID
 */
public record Namespace(
        String name,
        IdLayout layout,
        int workerIds,
        @Nullable Instant heldUntil,
        long laneCounter,
        @Nullable Instant laneTime,
        List<Worker> workers) {

    /**
     * A lease that has neither run out nor been released. Its holder may have crashed.
     *
     * @param worker the worker ID
     * @param holder the host and process, as that process named itself; escape it before you show it
     * @param skew the holder's clock minus the database's
     * @param leaseLeft how long the lease runs if it is not renewed
     * @param sinceRenewal how long ago it was last renewed
     */
    public record Worker(int worker, String holder, Duration skew, Duration leaseLeft, Duration sinceRenewal) {
        /** Three renewals missed, at the default pace. */
        private static final Duration LONGEST_SILENCE = Duration.ofSeconds(35);

        /** Returns whether the lease was last renewed over 35 s ago. */
        public boolean hasStoppedRenewing() {
            return sinceRenewal.compareTo(LONGEST_SILENCE) > 0;
        }

        /** Returns whether the holder's clock was over a second from the database's. */
        public boolean isSkewed() {
            return Findings.isNotableSkew(skew);
        }
    }
}
