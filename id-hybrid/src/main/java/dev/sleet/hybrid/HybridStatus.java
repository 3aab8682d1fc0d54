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
        Map<Cause, Long> switches) {

    /** Copies the map. */
    public HybridStatus {
        switches = Map.copyOf(switches);
    }
}
