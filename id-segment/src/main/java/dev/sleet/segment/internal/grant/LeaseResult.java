package dev.sleet.segment.internal.grant;

import org.jspecify.annotations.Nullable;

/**
 * The answer to a {@link LeaseRequest}. Messages are whole sentences.
 *
 * @param clock the database's clock; null if reading it took too long to tell anything
 */
public record LeaseResult(@Nullable ClockReading clock, Outcome outcome) {
    /** What became of the lease. */
    public sealed interface Outcome {}

    /**
     * The process owns the worker ID for the milliseconds {@code (fromMillis, untilMillis]}.
     *
     * @param horizonMillis how far ahead the lease was put. A long horizon is cut short until the replicas know of it
     */
    public record Held(int workerId, long fromMillis, long untilMillis, long horizonMillis) implements Outcome {}

    /** The lease cannot be renewed. Claim anew, with a new token. */
    public record Lost(String message) implements Outcome {}

    /** Every worker ID that this process may claim is leased. */
    public record NoneFree(String message) implements Outcome {}

    /** No worker ID can be claimed until then, because the database may have lost leases. */
    public record OnHold(long untilMillis, String message) implements Outcome {}

    /** The request had no token. */
    public record NotAsked() implements Outcome {}
}
