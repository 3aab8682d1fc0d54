package dev.sleet.hybrid.internal.lease;

import dev.sleet.hybrid.Cause;
import org.jspecify.annotations.Nullable;

/**
 * The lease that a process holds, if any.
 *
 * @param causeOfFallback the cause to give when the lease cannot serve although the clock is right
 */
public record LeaseState(@Nullable Lease lease, Cause causeOfFallback) {

    public static LeaseState holding(Lease lease) {
        return new LeaseState(lease, Cause.LEASE_ENDING);
    }

    public static LeaseState without(Cause cause) {
        return new LeaseState(null, cause);
    }
}
