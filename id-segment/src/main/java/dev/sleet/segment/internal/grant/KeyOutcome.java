package dev.sleet.segment.internal.grant;

import dev.sleet.core.IdException;

/** The answer to one {@link KeyRequest}, from a transaction that has committed. */
public sealed interface KeyOutcome {
    /**
     * The values {@code first}, {@code first + stride} and so on, {@code count} of them.
     *
     * @param stride 1, or the number of regions
     * @param overrides the settings in the key's row
     */
    record Granted(long first, long count, int stride, Overrides overrides) implements KeyOutcome {}

    /** Another transaction holds the row. Ask again, or wait for the lock. */
    record Locked() implements KeyOutcome {}

    /** Callers are waiting for more values than the key has left, so none was granted. */
    record TooFew(long valuesLeft) implements KeyOutcome {}

    /** The database works, but this key is unknown or exhausted. */
    record Refused(IdException cause) implements KeyOutcome {}
}
