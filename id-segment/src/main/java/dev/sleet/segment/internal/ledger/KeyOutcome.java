package dev.sleet.segment.internal.ledger;

import dev.sleet.core.IdException;
import dev.sleet.segment.internal.store.Overrides;

/** The answer to one {@link KeyRequest}, from a transaction that has committed. */
public sealed interface KeyOutcome {
    /**
     * The values {@code first}, {@code first + stride} and so on, {@code count} of them.
     *
     * @param stride 1, or the number of regions
     * @param overrides the settings that the sizer was given
     */
    record Granted(long first, long count, int stride, Overrides overrides) implements KeyOutcome {}

    /** Another transaction holds the row. Ask again, or use {@link KeyLedger#grantWaiting}. */
    record Locked() implements KeyOutcome {}

    /** The database works, but this key is unknown or exhausted. */
    record Refused(IdException cause) implements KeyOutcome {}
}
