package dev.sleet.segment.internal.ledger;

import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.Change;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.GuardReading;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a key's counter and ceiling stand once they have caught up with the guard's generation.
 *
 * @param ceiling null while the guard is off
 */
record KeyPosition(Ceilings rules, long counter, @Nullable CeilingRow ceiling) {
    /** Makes the jump that a fence calls for, if there has been one since the key last granted. */
    static KeyPosition caughtUp(Ceilings rules, CounterRow row, @Nullable CeilingRow stored, GuardReading guard) {
        if (!guard.isOn()) {
            return new KeyPosition(rules, row.next(), null);
        }
        long generation = guard.generation();
        CeilingRow ceiling =
                stored != null ? stored : rules.first(row.name(), row.next(), generation, guard.nowMillis());
        if (ceiling.generation() >= generation) {
            return new KeyPosition(rules, row.next(), ceiling);
        }
        long target = Ceilings.jumpTarget(ceiling, row.next(), generation);
        return new KeyPosition(
                rules, target, Ceilings.afterJump(ceiling, row.next(), target, generation, guard.nowMillis()));
    }

    /** Moves the counter up by a gap, which does not count as use, and takes the ceiling along. */
    KeyPosition skippedTo(long value, long nowMillis) {
        if (value <= counter || ceiling == null) {
            return new KeyPosition(rules, Math.max(counter, value), ceiling);
        }
        CeilingRow moved = Ceilings.afterJump(ceiling, counter, value, ceiling.generation(), nowMillis);
        // A small gap leaves the ceiling as it is, or grants that were safe below it would no longer be.
        CeilingRow.Bound bound = value < ceiling.bound().ceiling() ? ceiling.bound() : moved.bound();
        return new KeyPosition(
                rules,
                value,
                new CeilingRow(
                        ceiling.name(), ceiling.generation(), bound, ceiling.uncoveredUntilMillis(), moved.use()));
    }

    KeyPosition grantedTo(long end, long nowMillis) {
        return new KeyPosition(rules, end, ceiling == null ? null : rules.afterGrant(ceiling, counter, end, nowMillis));
    }

    long safeValue(long nowMillis) {
        return ceiling == null ? Long.MAX_VALUE : rules.safeValue(ceiling, nowMillis);
    }

    /** Returns the write that brings the stored ceiling to this position, if one is needed. */
    Optional<Change<CeilingRow>> changeFrom(@Nullable CeilingRow stored) {
        return ceiling == null || ceiling.equals(stored)
                ? Optional.empty()
                : Optional.of(new Change<>(stored, ceiling));
    }
}
