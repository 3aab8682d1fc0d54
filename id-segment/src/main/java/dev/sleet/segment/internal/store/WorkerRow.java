package dev.sleet.segment.internal.store;

import org.jspecify.annotations.Nullable;

/**
 * A row of {@code id_worker}: a lease for the Unix milliseconds {@code (from, until]}. The token is null once the lease
 * has been released or ended.
 */
public record WorkerRow(
        int workerId, @Nullable String token, String holder, long from, long until, long lastSeen, long skewMillis) {
    /** Returns whether the lease still has an owner at this time. That process may have crashed. */
    public boolean isLiveAt(long millis) {
        return token != null && until >= millis;
    }

    public WorkerRow renewed(long newUntil, long nowMillis, long newSkewMillis) {
        return new WorkerRow(workerId, token, holder, from, Math.max(until, newUntil), nowMillis, newSkewMillis);
    }

    /** Gives back all that follows the holder's last ID. */
    public WorkerRow releasedAt(long lastIdMillis) {
        long end = Math.max(from, Math.min(lastIdMillis, until));
        return new WorkerRow(workerId, null, holder, from, end, Math.max(lastSeen, lastIdMillis), skewMillis);
    }

    /** Takes away the right to renew, and leaves the span as it is. */
    public WorkerRow ended() {
        return new WorkerRow(workerId, null, holder, from, until, lastSeen, skewMillis);
    }
}
