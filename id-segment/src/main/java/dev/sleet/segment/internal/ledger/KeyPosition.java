package dev.sleet.segment.internal.ledger;

import dev.sleet.core.IdEvent;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.KeyRequest;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.Change;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.Tables;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where a counter and its ceiling stand once they have caught up with the fences.
 *
 * @param ceiling null while the guard is off
 */
record KeyPosition(Ceilings rules, long counter, @Nullable CeilingRow ceiling) {
    /** For this long after a fence, a counter with no record is taken to have lost it. */
    private static final long SUSPICION_MILLIS = Duration.ofDays(1).toMillis();

    /** Returns the ceilings of counters, by the counters' names. */
    static Map<String, CeilingRow> ceilingsOf(Tables tables, CounterTable table, List<String> names) {
        Map<String, String> nameOfRow =
                names.stream().collect(Collectors.toMap(name -> Ceilings.rowName(table, name), name -> name));
        Map<String, CeilingRow> found = new HashMap<>();
        tables.guard()
                .ceilings(List.copyOf(nameOfRow.keySet()))
                .forEach((row, ceiling) -> found.put(Objects.requireNonNull(nameOfRow.get(row)), ceiling));
        return found;
    }

    /** Makes one jump for all the fences since the counter last granted, if there have been any. */
    static KeyPosition caughtUp(
            Attempt attempt,
            GuardReading guard,
            Ceilings rules,
            String ceilingName,
            long counter,
            @Nullable CeilingRow stored) {
        if (!guard.isOn()) {
            return new KeyPosition(rules, counter, null);
        }
        CeilingRow ceiling = stored != null
                ? stored
                : rules.first(ceilingName, counter, generationOfNewRow(attempt, guard, rules), guard.nowMillis());
        if (ceiling.generation() == guard.generation()) {
            return new KeyPosition(rules, counter, ceiling);
        }
        // A restore may bring back a counter that is older than its ceiling.
        long from = isBelowRecord(counter, ceiling) ? ceiling.bound().ceiling() : counter;
        // It may also take the guard's generation back, below that of a ceiling which then owes the latest jump.
        long jumpedFor = Math.min(ceiling.generation(), guard.generation() - 1);
        long target = stored == null
                ? rules.startTarget(ceiling, from, attempt.fences())
                : rules.jumpTarget(ceiling, from, Ceilings.lostSince(jumpedFor, attempt.fences()));
        return new KeyPosition(
                rules, target, rules.afterJump(ceiling, counter, target, guard.generation(), guard.nowMillis()));
    }

    /** Returns the period of a number that has no rows at all, which is suspected no longer than a new key is. */
    static KeyRequest.Series ofNewNumber(KeyRequest.Series series, GuardReading guard) {
        long sinceMillis = Math.max(series.earliestUseMillis(), guard.nowMillis() - SUSPICION_MILLIS);
        return series.isDated()
                ? new KeyRequest.Series(series.range(), series.width(), sinceMillis, series.form())
                : series;
    }

    /** Returns whether the counter is lower than it was when its ceiling was written. */
    static boolean isBelowRecord(long counter, CeilingRow ceiling) {
        return counter < ceiling.bound().ceiling() - ceiling.bound().headroom();
    }

    /** A counter with no ceiling may have lost one, so it owes the jumps of all the fences that could have done that. */
    private static long generationOfNewRow(Attempt attempt, GuardReading guard, Ceilings rules) {
        if (guard.generation() == 0) {
            return 0;
        }
        KeyRequest.Series series = rules.series();
        long sinceMillis =
                series != null && series.isDated() ? series.earliestUseMillis() : guard.nowMillis() - SUSPICION_MILLIS;
        return attempt.fences().stream()
                .filter(fence -> fence.atMillis() >= sinceMillis)
                .mapToLong(fence -> fence.generation() - 1)
                .min()
                .orElse(guard.generation());
    }

    /** Moves the counter up by a gap, which does not count as use, and takes the ceiling along. */
    KeyPosition skippedTo(long value, long nowMillis) {
        if (value <= counter || ceiling == null) {
            return new KeyPosition(rules, Math.max(counter, value), ceiling);
        }
        CeilingRow moved = rules.afterJump(ceiling, counter, value, ceiling.generation(), nowMillis);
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

    /** Raises the event for a counter with no ceiling, if it has had to start above its first value. */
    void announceStart(Attempt attempt, String name, long firstValue) {
        if (counter > firstValue) {
            attempt.raiseAfterCommit(
                    IdEvent.Code.KEY_STARTED_HIGH,
                    Names.subjectOf(name),
                    "The counter " + UserText.quote(name) + " starts at " + counter + ", not at " + firstValue
                            + ". The database has no record of it, but a recent fence may have lost one, along with"
                            + " values that are in use.");
        }
    }
}
