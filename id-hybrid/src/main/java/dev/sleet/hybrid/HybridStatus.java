package dev.sleet.hybrid;

import java.time.Duration;
import java.util.Map;
import java.util.OptionalInt;

/**
 * A hybrid generator's state at one moment.
 *
 * @param mode where the next ID comes from
 * @param cause why
 * @param canIssue whether an ID can be issued now, from memory
 * @param worker the leased worker ID, if there is one
 * @param skew the wall clock minus the database's, as last read
 * @param leaseLeft the time until the lease ends, unless it is renewed
 * @param reserveLeft how many IDs are left in the lease's reserve
 * @param idsBuffered how many IDs of the segment lane are in memory
 * @param failedCalls how many calls for IDs have failed since the start
 * @param switches how many switches of mode each cause has led to; those back to normal are under {@link Cause#NONE}
 * @param canIssueSoon whether a call can be expected to succeed: {@code canIssue}, or the next segment is awaited and no
 *     request for it has failed. Health checks should go by this, as a busy process with no lease is often between
 *     two segments
 */
public record HybridStatus(
        Mode mode,
        Cause cause,
        boolean canIssue,
        OptionalInt worker,
        Duration skew,
        Duration leaseLeft,
        long reserveLeft,
        long idsBuffered,
        long failedCalls,
        Map<Cause, Long> switches,
        boolean canIssueSoon) {

    /** Copies the map. */
    public HybridStatus {
        switches = Map.copyOf(switches);
    }

    /** Creates a status whose {@code canIssueSoon} equals {@code canIssue}. */
    public HybridStatus(
            Mode mode,
            Cause cause,
            boolean canIssue,
            OptionalInt worker,
            Duration skew,
            Duration leaseLeft,
            long reserveLeft,
            long idsBuffered,
            long failedCalls,
            Map<Cause, Long> switches) {
        this(mode, cause, canIssue, worker, skew, leaseLeft, reserveLeft, idsBuffered, failedCalls, switches, canIssue);
    }
}
