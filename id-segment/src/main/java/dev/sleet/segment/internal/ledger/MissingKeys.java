package dev.sleet.segment.internal.ledger;

import dev.sleet.core.IdException;
import dev.sleet.core.SetupException;
import dev.sleet.core.UnknownKeyException;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.Tables;
import java.util.List;
import java.util.Optional;

/** Words the errors for a key that has no row. None may lead anyone to start at 1 a key that has issued values. */
final class MissingKeys {
    private MissingKeys() {}

    /** Returns why creating the key at this value would repeat IDs, if it would. */
    static Optional<String> dangerOfCreating(Tables tables, String key, long firstValue, long knownEnd) {
        Optional<CounterRow> twin = tables.counters(CounterTable.ID_SEGMENT).twinOf(key);
        if (twin.isPresent()) {
            return Optional.of("id_segment has the row "
                    + UserText.quote(twin.get().name()) + " at " + twin.get().next()
                    + ", but Sleet looks keys up in lower case with no spaces. Rename that row to "
                    + UserText.quote(key) + ".");
        }
        // A ceiling outlives the deletion of its counter, and is above all that any process was granted.
        CeilingRow ceiling = tables.guard().ceilings(List.of(key)).get(key);
        long safeStart =
                Math.max(knownEnd, ceiling == null ? 0 : ceiling.bound().ceiling());
        if (firstValue >= safeStart) {
            return Optional.empty();
        }
        String reached = knownEnd > 0 ? "had already reached " + knownEnd : "existed before";
        String start = ceiling != null ? safeStart + " or above" : "a value above every ID that any process has issued";
        return Optional.of("The key " + reached + ", so its row was deleted or lost. Starting it at " + firstValue
                + " would repeat IDs. Put the row back at " + start + ".");
    }

    /** @param investigate whether to spend two more queries on finding the cause */
    static IdException unknown(Tables tables, CounterTable table, String key, long knownEnd, boolean investigate) {
        Optional<String> defect = tables.counters(table).defectOf(key);
        if (defect.isPresent()) {
            return new SetupException(defect.get());
        }
        String missing = "key=" + UserText.quote(key) + " has no row in " + table.tableName() + ". ";
        if (table == CounterTable.LEAF_ALLOC) {
            return new UnknownKeyException(missing
                    + (knownEnd > 0
                            ? "It had already reached " + knownEnd + ". Put the row back above every ID in use."
                            : "Check its spelling, or insert the tag."));
        }
        Optional<String> danger =
                investigate || knownEnd > 0 ? dangerOfCreating(tables, key, 1, knownEnd) : Optional.empty();
        return new UnknownKeyException(
                missing + danger.orElse("Check its spelling, or create it with createKey or `sleet key create`."));
    }
}
