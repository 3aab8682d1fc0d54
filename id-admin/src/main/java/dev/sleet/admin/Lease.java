package dev.sleet.admin;

import dev.sleet.core.DecodedId;
import java.time.Instant;

/**
 * The span of time in which a worker ID's IDs were, or are, one process's.
 *
 * @param worker the worker ID
 * @param holder the host and process, as that process named itself
 * @param after the span starts just after this
 * @param until the last millisecond of the span
 */
public record Lease(int worker, String holder, Instant after, Instant until) {
    /** Returns whether the holder issued this ID. */
    public boolean covers(DecodedId id) {
        return id.worker() == worker && id.time().isAfter(after) && !id.time().isAfter(until);
    }
}
