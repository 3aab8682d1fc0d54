package dev.sleet.segment.internal.ledger;

import dev.sleet.core.SetupException;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.Overrides;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.GuardReading;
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
    static boolean create(Attempt attempt, CounterRow wanted, long defaultMinStep, long knownEnd) {
        Tables tables = attempt.tables();
        Counters counters = tables.counters(CounterTable.ID_SEGMENT);
        String key = wanted.name();
        GuardReading guard = attempt.readOpenGuard();
        // The ceiling is read before the counter. If another process has just created the key, its ceiling is then
        // never seen without its counter, which would look like a deleted row.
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
        CounterRow inserted = new CounterRow(key, wanted.next(), Overrides.NONE);
        counters.override(inserted, wanted.overrides());
        // A number's row gets its ceiling with its first grant, from a generator that knows its width.
        if (guard.isOn() && Names.keyOf(key).equals(key)) {
            Ceilings rules = Ceilings.of(wanted, defaultMinStep, null, guard);
            KeyPosition start = KeyPosition.caughtUp(attempt, guard, rules, key, wanted.next(), null);
            start.announceStart(attempt, key, wanted.next());
            counters.advance(inserted, start.counter());
            CeilingRow leftOver = tables.guard().ceilings(List.of(key)).get(key);
            tables.guard().writeCeilings(start.changeFrom(leftOver).stream().toList());
        }
        return true;
    }
}
