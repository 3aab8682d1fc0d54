package dev.sleet.segment.internal.ledger;

import dev.sleet.core.ExhaustedException;
import dev.sleet.core.IdEvent;
import dev.sleet.core.internal.Region;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.KeyOutcome;
import dev.sleet.segment.internal.grant.KeyRequest;
import dev.sleet.segment.internal.grant.StepRule;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.Change;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.GuardTables.LockedCounters;
import dev.sleet.segment.internal.store.Locking;
import dev.sleet.segment.internal.store.Tables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One transaction that grants segments of many keys. Usually that is one read that locks them all, and one write. It also
 * creates rows that are missing, makes the jumps that are due, and fences if a row has lost writes.
 */
final class KeyBatch {
    /** With more unknown keys than this in a batch, they are a flood and not a typo, and none is looked into. */
    private static final int MOST_INVESTIGATED = 4;

    private final Attempt attempt;
    private final Ledger ledger;
    private final Tables tables;
    private final CounterTable table;
    private final boolean isGuarded;
    private final Counters counters;
    private final List<KeyRequest> requests;
    private final List<String> names;
    private final Map<String, Holdings.Counter> held;

    private final Map<String, KeyOutcome> outcomes = new HashMap<>();
    private final Set<String> created = new HashSet<>();
    private final Map<String, CounterRow> numberSettings = new HashMap<>();
    private final Map<CounterRow, Long> nextValues = new HashMap<>();
    private final List<Change<CeilingRow>> ceilingChanges = new ArrayList<>();

    KeyBatch(Attempt attempt, Ledger ledger, CounterTable table, boolean isGuarded, List<KeyRequest> requests) {
        this.attempt = attempt;
        this.ledger = ledger;
        this.tables = attempt.tables();
        this.table = table;
        this.isGuarded = isGuarded;
        this.counters = tables.counters(table);
        // Rows are always taken in one order, so that two batches cannot deadlock.
        this.requests =
                requests.stream().sorted(Comparator.comparing(KeyRequest::name)).toList();
        this.names = this.requests.stream().map(KeyRequest::name).toList();
        this.held = ledger.holdings().counters(table, names);
    }

    /** Returns the holdings whose rows are lower than this process was granted. */
    static List<Holdings.Counter> behind(Map<String, Holdings.Counter> held, Map<String, CounterRow> rows) {
        return held.values().stream()
                .filter(mine -> {
                    CounterRow row = rows.get(mine.name());
                    return row != null && row.next() < mine.end();
                })
                .toList();
    }

    /** Raises rows that have lost writes with no sign of it, and fences. */
    static void restore(Attempt attempt, CounterTable table, List<Holdings.Counter> behind, GuardReading guard) {
        attempt.fenceAndRefuseIfLost(Repairs.restoreCounters(attempt, guard, table, behind), guard);
    }

    Map<String, KeyOutcome> run(Locking locking) {
        refuseCollidingForms();
        readNumberSettings();
        // Rows are created before any lock is taken: MySQL may answer a lock on a missing row by locking the gap around
        // it, in which two creators then deadlock. A key that has granted before is expected to exist.
        create(absent(request -> request.createIfMissing() && !held.containsKey(request.name())));
        LockedCounters locked = lock(locking);
        Set<String> found = locked.counters().keySet();
        List<KeyRequest> absent = absent(request -> !found.contains(request.name()));
        List<Holdings.Counter> behind = behind(held, locked.counters());
        if (!behind.isEmpty()) {
            restore(attempt, table, behind, locked.guard());
        }
        if (create(absent) || !behind.isEmpty()) {
            locked = lock(locking);
        }
        absent.stream()
                .filter(request -> !request.createIfMissing())
                .forEach(request -> refuse(request, absent.size() <= MOST_INVESTIGATED));
        for (KeyRequest request : requests) {
            CounterRow row = locked.counters().get(request.name());
            if (row != null && !outcomes.containsKey(request.name())) {
                outcomes.put(
                        request.name(), grant(request, row, locked.ceilings().get(row.name()), locked.guard()));
            }
            outcomes.putIfAbsent(request.name(), new KeyOutcome.Locked());
        }
        counters.advance(nextValues);
        if (!ceilingChanges.isEmpty()) {
            tables.guard().writeCeilings(ceilingChanges);
        }
        return outcomes;
    }

    private void refuseCollidingForms() {
        NumberForms.admit(tables, requests).forEach((name, cause) -> outcomes.put(name, new KeyOutcome.Refused(cause)));
    }

    private void readNumberSettings() {
        List<String> settingsRows = requests.stream()
                .filter(request -> request.series() != null && !outcomes.containsKey(request.name()))
                .map(KeyBatch::settingsRowOf)
                .distinct()
                .toList();
        numberSettings.putAll(counters.read(settingsRows));
        // For a number with no date, this row is also the counter.
        settingsRows.stream().filter(name -> !numberSettings.containsKey(name)).forEach(this::insert);
    }

    private LockedCounters lock(Locking locking) {
        LockedCounters locked;
        if (table == CounterTable.ID_SEGMENT) {
            locked = tables.guard().lockCounters(names, locking);
        } else if (isGuarded) {
            Map<String, CounterRow> rows = counters.lock(names, locking);
            locked = new LockedCounters(tables.guard().read(), rows, KeyPosition.ceilingsOf(tables, table, names));
        } else {
            return new LockedCounters(GuardReading.NONE, counters.lock(names, locking), Map.of());
        }
        attempt.requireOpen(locked.guard());
        return locked;
    }

    /** Returns those of the chosen requests, still unanswered, whose rows do not exist. */
    private List<KeyRequest> absent(Predicate<KeyRequest> chosen) {
        List<KeyRequest> candidates = requests.stream()
                .filter(request -> chosen.test(request) && !outcomes.containsKey(request.name()))
                .toList();
        Set<String> existing = counters.read(
                        candidates.stream().map(KeyRequest::name).toList())
                .keySet();
        return candidates.stream()
                .filter(request -> !existing.contains(request.name()))
                .toList();
    }

    /** Creates the rows that may be created, and returns whether there were any. */
    private boolean create(List<KeyRequest> absent) {
        List<KeyRequest> creatable =
                absent.stream().filter(KeyRequest::createIfMissing).toList();
        for (KeyRequest request : creatable) {
            if (request.series() == null && counters.twinOf(request.name()).isPresent()) {
                refuse(request, true);
            } else {
                insert(request.name());
            }
        }
        return !creatable.isEmpty();
    }

    private void insert(String name) {
        if (attempt.token() == null) {
            attempt.readOpenGuard();
        }
        if (counters.insert(name, 1)) {
            created.add(name);
        }
    }

    private void refuse(KeyRequest request, boolean investigate) {
        String key = request.name();
        outcomes.put(key, new KeyOutcome.Refused(MissingKeys.unknown(tables, table, key, heldEnd(key), investigate)));
    }

    private KeyOutcome grant(
            KeyRequest request, CounterRow stored, @Nullable CeilingRow storedCeiling, GuardReading guard) {
        long nowMillis = guard.nowMillis();
        CounterRow row = withSettings(request, stored);
        KeyPosition position = aboveLosses(request, row, storedCeiling, guard);

        Region region = table == CounterTable.ID_SEGMENT ? guard.region() : Region.WHOLE;
        long floor = Math.max(1, position.counter());
        long first = Ceilings.plus(floor, region.distanceToOwn(floor));
        long left = valuesFrom(first, lastValue(request, row) + 1, region);
        long belowSafeValue = guard.isOn() ? valuesFrom(first, position.safeValue(nowMillis), region) : Long.MAX_VALUE;
        StepRule.Room room = new StepRule.Room(left, belowSafeValue);
        long count = left == 0 || left < request.wanted()
                ? 0
                : Math.min(left, request.stepRule().step(row.overrides(), request.demand(), request.wanted(), room));
        long end = count == 0 ? position.counter() : first + (count - 1) * region.count() + 1;

        KeyPosition after = count == 0 ? position : position.grantedTo(end, nowMillis);
        nextValues.put(stored, end);
        after.changeFrom(storedCeiling).ifPresent(ceilingChanges::add);
        if (count == 0) {
            return left > 0 ? new KeyOutcome.TooFew(left) : new KeyOutcome.Refused(exhausted(request, row));
        }
        // With the request's name and rule, which the buffer holds anyway. The row's name would be a second copy.
        Holdings.Counter granted = new Holdings.Counter(
                table, request.name(), end, request.stepRule(), stored.overrides(), request.series());
        attempt.afterCommit(() -> ledger.holdings().add(granted));
        attempt.countSegment();
        if (after.ceiling() != null && count > belowSafeValue) {
            warnOfUncoveredKey(request, after.ceiling().uncoveredUntilMillis() - nowMillis);
        }
        return new KeyOutcome.Granted(first, count, region.count(), row.overrides());
    }

    /** Returns the position above all that the database may have granted and forgotten. */
    private KeyPosition aboveLosses(
            KeyRequest request, CounterRow row, @Nullable CeilingRow stored, GuardReading guard) {
        String name = row.name();
        KeyRequest.Series series = request.series();
        if (series != null && created.contains(settingsRowOf(request))) {
            series = KeyPosition.ofNewNumber(series, guard);
        }
        Ceilings rules = Ceilings.of(row, minStepOf(request), series, guard);
        KeyPosition position =
                KeyPosition.caughtUp(attempt, guard, rules, Ceilings.rowName(table, name), row.next(), stored);
        if (stored == null) {
            position.announceStart(attempt, name, row.next());
        }
        // A ceiling outlives the deletion or the lowering of its counter, and is above all that was granted.
        long ceiling = stored != null && (created.contains(name) || KeyPosition.isBelowRecord(row.next(), stored))
                ? stored.bound().ceiling()
                : 0;
        long reached = Math.max(heldEnd(name), ceiling);
        if (position.counter() < reached) {
            attempt.raiseAfterCommit(
                    IdEvent.Code.LOST_WRITES,
                    Names.subjectOf(name),
                    "The counter " + UserText.quote(name) + " was deleted or put back to " + row.next()
                            + ", and goes on from the " + reached
                            + " that it may have reached. See LOST_WRITES in docs/runbook.md.");
        }
        return position.skippedTo(reached, guard.nowMillis());
    }

    private void warnOfUncoveredKey(KeyRequest request, long forMillis) {
        String advice = request.series() == null
                ? "Before a planned surge, run `sleet tune --apply`."
                : "A number's headroom goes by its width, so give its template a wider counter.";
        attempt.afterCommit(() -> {
            if (ledger.guard().uncover(request.name(), forMillis)) {
                attempt.raiseAfterCommit(
                        IdEvent.Code.KEY_UNCOVERED,
                        Names.subjectOf(request.name()),
                        "Demand has taken key=" + UserText.quote(request.name())
                                + " past what a replica is sure to allow for. For the next " + (forMillis + 999) / 1000
                                + " s, a failover that also ends this process could repeat its values. " + advice);
            }
        });
    }

    private CounterRow withSettings(KeyRequest request, CounterRow stored) {
        CounterRow settings = request.series() == null ? null : numberSettings.get(settingsRowOf(request));
        return settings == null ? stored : new CounterRow(stored.name(), stored.next(), settings.overrides());
    }

    private long heldEnd(String name) {
        Holdings.Counter mine = held.get(name);
        return mine == null ? 0 : mine.end();
    }

    private static long lastValue(KeyRequest request, CounterRow row) {
        KeyRequest.Series series = request.series();
        return series != null && series.width() == KeyRequest.Width.FIXED
                ? Math.min(row.maxValue(), series.range() - 1)
                : row.maxValue();
    }

    private static ExhaustedException exhausted(KeyRequest request, CounterRow row) {
        String counter = "The counter " + UserText.quote(row.name());
        return new ExhaustedException(
                lastValue(request, row) < row.maxValue()
                        ? counter + " has used up its width. Widen {scrambled}."
                        : counter + " has reached max_value=" + row.maxValue() + ". Raise that, or move to a new key.");
    }

    private static long minStepOf(KeyRequest request) {
        return request.stepRule().defaults().minStep();
    }

    private static String settingsRowOf(KeyRequest request) {
        return Names.settingsOfNumber(Names.keyOf(request.name()));
    }

    /** Returns how many of the region's values lie from {@code first}, which is one of them, to below {@code end}. */
    private static long valuesFrom(long first, long end, Region region) {
        return end <= first ? 0 : (end - first - 1) / region.count() + 1;
    }
}
