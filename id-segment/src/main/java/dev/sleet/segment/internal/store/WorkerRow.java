package dev.sleet.segment.internal.store;

import org.jspecify.annotations.Nullable;

/**
 * A row of {@code id_worker}: a lease for the Unix milliseconds {@code (fromMillis, untilMillis]}. The token is
 * null once the lease has been released or ended.
 */
public record WorkerRow(
        int workerId,
        @Nullable String token,
        String holder,
        long fromMillis,
        long untilMillis,
        long lastSeenMillis,
        long skewMillis) {
    /** Returns whether the lease still has an owner at this time. That process may have crashed. */
    public boolean isLiveAt(long millis) {
        return token != null && untilMillis >= millis;
    }

    public WorkerRow renewed(long newUntilMillis, long nowMillis, long newSkewMillis) {
        return new WorkerRow(
                workerId, token, holder, fromMillis, Math.max(untilMillis, newUntilMillis), nowMillis, newSkewMillis);
    }

    /** Gives back all that follows the holder's last ID. */
    public WorkerRow releasedAt(long lastIdMillis) {
        long end = Math.max(fromMillis, Math.min(lastIdMillis, untilMillis));
        return new WorkerRow(
                workerId, null, holder, fromMillis, end, Math.max(lastSeenMillis, lastIdMillis), skewMillis);
    }

    /** Takes away the right to renew, and leaves the span as it is. */
    public WorkerRow ended() {
        return new WorkerRow(workerId, null, holder, fromMillis, untilMillis, lastSeenMillis, skewMillis);
    }
}
