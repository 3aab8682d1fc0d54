package dev.sleet.segment.internal.ledger;

import dev.sleet.core.SetupException;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.Change;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.CounterTable;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.Overrides;
import dev.sleet.segment.internal.store.Tables;
import java.util.List;
import java.util.Optional;

/** Creates a key's row, for an allocator or an operator. */
final class KeyCreation {
    private KeyCreation() {}

    /**
     * Inserts the row with its first ceiling, unless the key exists, and returns whether it did.
     *
     * @param knownEnd the end of this process's last grant of the key, or 0
     * @throws SetupException if the key has a twin, or once stood higher
     */
    static boolean create(GuardedTransaction transaction, CounterRow wanted, long defaultMinStep, long knownEnd) {
        Tables tables = transaction.tables();
        Counters counters = tables.counters(CounterTable.ID_SEGMENT);
        String key = wanted.name();
        GuardReading guard = transaction.check();
        // The danger is looked for first. A ceiling that another creator has just committed then comes with its
        // counter.
        Optional<String> danger = MissingKeys.dangerOfCreating(tables, key, wanted.next(), knownEnd);
        if (!counters.read(List.of(key)).isEmpty()) {
            return false;
        }
        if (danger.isPresent()) {
            throw new SetupException("key=" + UserText.quote(key) + " was not created. " + danger.get());
        }
        if (!counters.insert(key, wanted.next())) {
            return false;
        }
        counters.override(new CounterRow(key, wanted.next(), Overrides.NONE), wanted.overrides());
        // A number's row gets its ceiling with its first grant, from a generator that knows its width.
        if (guard.isOn() && Names.keyOf(key).equals(key)) {
            CeilingRow first = Ceilings.of(wanted, defaultMinStep, guard)
                    .first(key, wanted.next(), guard.generation(), guard.nowMillis());
            CeilingRow leftOver = tables.guard().ceilings(List.of(key)).get(key);
            tables.guard().writeCeilings(List.of(new Change<>(leftOver, first)));
        }
        return true;
    }
}
