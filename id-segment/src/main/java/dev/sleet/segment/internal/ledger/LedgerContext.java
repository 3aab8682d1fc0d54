package dev.sleet.segment.internal.ledger;

import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.runtime.Transactions;

/** What all the ledgers of one open database share. */
public interface LedgerContext {
    Timeline timeline();

    Transactions transactions();

    GuardMemory guardMemory();
}
