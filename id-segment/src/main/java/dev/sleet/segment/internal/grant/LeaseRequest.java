package dev.sleet.segment.internal.grant;

import org.jspecify.annotations.Nullable;

/**
 * A request to claim or renew a lease. Its times are those of {@code sentAtNanos}, and the ledger moves the two clocks on by
 * any long wait.
 *
 * @param token random for each claim; null for a generator that takes no lease, and asks only for the time
 * @param held the lease to renew, or null to claim one
 * @param skewMillis the wall clock minus the database's, as last measured
 */
public record LeaseRequest(
        @Nullable String token,
        LeaseResult.@Nullable Held held,
        long sentAtNanos,
        long wallMillis,
        long referenceMillis,
        long lastIdMillis,
        long skewMillis) {}
