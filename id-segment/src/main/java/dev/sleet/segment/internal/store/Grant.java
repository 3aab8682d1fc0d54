package dev.sleet.segment.internal.store;

import dev.sleet.core.ExhaustedException;
import dev.sleet.core.IdEvent;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.UserText;

/**
 * The values {@code [start, end)} of a counter. They belong to this process once the transaction has committed.
 *
 * @param row the counter as it was found
 * @param knownEnd the end of the last grant that this process had from it
 */
public record Grant(long start, long end, CounterRow row, long knownEnd) {

    /** Takes up to {@code size} values from a locked counter, none below {@code floor} or {@code knownEnd}. */
    public static Grant take(Counters counters, CounterRow locked, long floor, long knownEnd, long size) {
        long start = Math.max(locked.next(), Math.max(floor, knownEnd));
        if (start > locked.maxValue()) {
            throw new ExhaustedException("The counter " + UserText.quote(locked.name()) + " has reached max_value="
                    + locked.maxValue() + ". Raise that, or move to a new key.");
        }
        long end = start + Math.min(size, locked.maxValue() - start + 1);
        counters.advance(locked, end);
        return new Grant(start, end, locked, knownEnd);
    }

    /** Raises an alarm if the counter had gone back, which only a database that loses writes can cause. */
    public void reportLostWrites(Events events) {
        if (row.next() < knownEnd) {
            events.raise(
                    IdEvent.Code.LOST_WRITES,
                    "The counter " + UserText.quote(row.name()) + " is at " + row.next() + ", below the " + knownEnd
                            + " already granted here. This process goes on above that, but others may repeat IDs."
                            + " Cut the services off from the database, run `sleet advance`, and restart them."
                            + " See LOST_WRITES in docs/runbook.md.");
        }
    }
}
