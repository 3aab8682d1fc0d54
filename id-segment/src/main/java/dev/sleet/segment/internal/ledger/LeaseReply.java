package dev.sleet.segment.internal.ledger;

import dev.sleet.segment.internal.store.WorkerRow;

/** The answer to a claim or a renewal, from a transaction that has committed. Messages are whole sentences. */
public sealed interface LeaseReply {
    /**
     * The process owns the row's worker ID for the row's span. Give this back to {@link LeaseLedger#renew}.
     *
     * @param generation the guard's generation when that was confirmed
     */
    record Held(WorkerRow row, long generation) implements LeaseReply {}

    /** The lease cannot be renewed. Claim anew, with a new token. What was granted before stays this process's. */
    record Lost(String message) implements LeaseReply {}

    /** Every worker ID that this process may claim is leased. */
    record NoneFree(String message) implements LeaseReply {}

    /** No worker ID can be claimed until then, because the database may have lost leases. */
    record OnHold(long untilMillis, String message) implements LeaseReply {}

    /** The answer to {@link LeaseLedger#look}. */
    record NotAsked() implements LeaseReply {}
}
