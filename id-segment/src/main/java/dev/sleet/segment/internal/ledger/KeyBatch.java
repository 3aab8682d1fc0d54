package dev.sleet.segment.internal.ledger;

import dev.sleet.core.ExhaustedException;
import dev.sleet.core.IdEvent;
import dev.sleet.core.internal.Region;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.ledger.LastGrants.LastGrant;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.Change;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.CounterTable;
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
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One transaction that grants segments of many keys: one read that locks them all, and one write. */
final class KeyBatch {
    /** With more unknown keys than this in a batch, they are a flood and not a typo, and none is looked into. */
    private static final int MOST_INVESTIGATED = 4;

    private final GuardedTransaction transaction;
    private final Tables tables;
    private final CounterTable table;
    private final Counters counters;
    private final LastGrants lastGrants;
    private final GuardMemory memory;
    private final List<KeyRequest> requests;
    private final List<String> names;
    private final Map<String, LastGrant> known;

    private final Map<String, KeyOutcome> outcomes = new HashMap<>();
    private final Set<String> created = new HashSet<>();
    private final Map<String, CounterRow> seriesSettings = new HashMap<>();
    private final Map<CounterRow, Long> nextValues = new HashMap<>();
    private final List<Change<CeilingRow>> ceilingChanges = new ArrayList<>();

    KeyBatch(
            GuardedTransaction transaction,
            CounterTable table,
            LastGrants lastGrants,
            GuardMemory memory,
            List<KeyRequest> requests) {
        this.transaction = transaction;
        this.tables = transaction.tables();
        this.table = table;
        this.counters = tables.counters(table);
        this.lastGrants = lastGrants;
        this.memory = memory;
        // Rows are always taken in one order, so that two batches cannot deadlock.
        this.requests =
                requests.stream().sorted(Comparator.comparing(KeyRequest::name)).toList();
        this.names = this.requests.stream().map(KeyRequest::name).toList();
        this.known = lastGrants.of(names);
    }

    Map<String, KeyOutcome> run(Locking locking) {
        readSeriesSettings();
        // Rows are created before any lock is taken: MySQL may answer a lock on a missing row by locking the gap around
        // it, in which two creators then deadlock. A key that has granted before is expected to exist.
        create(absent(request -> request.createIfMissing() && !known.containsKey(request.name())));
        LockedCounters locked = lock(locking);
        Set<String> found = locked.counters().keySet();
        List<KeyRequest> absent = absent(request -> !found.contains(request.name()));
        if (create(absent)) {
            locked = lock(locking);
        }
        refuseUnknown(absent);
        GuardReading guard = table == CounterTable.ID_SEGMENT
                ? transaction.check(locked.guard(), lostGeneration(locked.counters()))
                : locked.guard();
        for (KeyRequest request : requests) {
            CounterRow row = locked.counters().get(request.name());
            if (row != null) {
                outcomes.put(
                        request.name(), grant(request, row, locked.ceilings().get(request.name()), guard));
            }
            outcomes.putIfAbsent(request.name(), new KeyOutcome.Locked());
        }
        counters.advance(nextValues);
        if (!ceilingChanges.isEmpty()) {
            tables.guard().writeCeilings(ceilingChanges);
        }
        return outcomes;
    }

    private void readSeriesSettings() {
        List<String> settingsRows = requests.stream()
                .filter(request -> request.series() != null)
                .map(request -> settingsRowOf(request))
                .distinct()
                .toList();
        seriesSettings.putAll(counters.read(settingsRows));
        for (String name : settingsRows) {
            // For a number with no date, this row is also the counter.
            if (!seriesSettings.containsKey(name) && counters.insert(name, 1)) {
                created.add(name);
            }
        }
    }

    private LockedCounters lock(Locking locking) {
        return table == CounterTable.ID_SEGMENT
                ? tables.guard().lockCounters(names, locking)
                : new LockedCounters(
                        GuardReading.unreadable(GuardReading.Access.NO_TABLES),
                        counters.lock(names, locking),
                        Map.of());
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
            } else if (counters.insert(request.name(), 1)) {
                created.add(request.name());
            }
        }
        return !creatable.isEmpty();
    }

    private void refuseUnknown(List<KeyRequest> absent) {
        absent.stream()
                .filter(request -> !request.createIfMissing())
                .forEach(request -> refuse(request, absent.size() <= MOST_INVESTIGATED));
    }

    private void refuse(KeyRequest request, boolean investigate) {
        String key = request.name();
        outcomes.put(key, new KeyOutcome.Refused(MissingKeys.unknown(tables, table, key, knownEnd(key), investigate)));
    }

    /** Returns the latest generation from which a grant to this process is missing, if one is. */
    private OptionalLong lostGeneration(Map<String, CounterRow> rows) {
        return known.entrySet().stream()
                .filter(last -> {
                    CounterRow row = rows.get(last.getKey());
                    return row != null
                            && !created.contains(row.name())
                            && row.next() < last.getValue().end();
                })
                .mapToLong(last -> last.getValue().generation())
                .max();
    }

    private KeyOutcome grant(
            KeyRequest request, CounterRow stored, @Nullable CeilingRow storedCeiling, GuardReading guard) {
        String name = request.name();
        long nowMillis = guard.nowMillis();
        CounterRow row = withSettings(request, stored);
        KeyPosition position = aboveLosses(request, row, storedCeiling, guard);

        Region region = guard.region();
        long floor = Math.max(1, position.counter());
        long first = Ceilings.plus(floor, region.distanceToOwn(floor));
        long belowMaximum = valuesFrom(first, row.maxValue() + 1, region);
        long belowSafeValue = guard.isOn() ? valuesFrom(first, position.safeValue(nowMillis), region) : Long.MAX_VALUE;
        long count = belowMaximum == 0
                ? 0
                : Math.min(
                        belowMaximum,
                        request.sizer().size(row.overrides(), new KeyRequest.Room(belowMaximum, belowSafeValue)));
        long end = count == 0 ? position.counter() : first + (count - 1) * region.count() + 1;

        KeyPosition after = count == 0 ? position : position.grantedTo(end, nowMillis);
        nextValues.put(stored, end);
        after.changeFrom(storedCeiling).ifPresent(ceilingChanges::add);
        transaction.afterCommit(() -> lastGrants.remember(name, end, guard.generation()));
        if (after.ceiling() != null && count > belowSafeValue) {
            warnOfUncoveredKey(request, after.ceiling().uncoveredUntilMillis() - nowMillis);
        }
        return belowMaximum == 0
                ? new KeyOutcome.Refused(new ExhaustedException("The counter " + UserText.quote(name)
                        + " has reached max_value=" + row.maxValue() + ". Raise that, or move to a new key."))
                : new KeyOutcome.Granted(first, count, region.count(), row.overrides());
    }

    /** Returns the position above all that the database may have granted and forgotten. */
    private KeyPosition aboveLosses(
            KeyRequest request, CounterRow row, @Nullable CeilingRow stored, GuardReading guard) {
        Ceilings rules = Ceilings.of(row, request.minStep(), guard);
        CeilingRow ceiling = stored;
        KeyRequest.Series series = request.series();
        if (series != null) {
            rules = new Ceilings(series.leastHeadroom(), rules.maxValue(), rules.maxLostMillis());
            if (stored == null && created.contains(row.name())) {
                // Each change of server since the period could first be loaded may have lost an earlier row like this.
                long changes = Math.min(guard.generation(), guard.row().changesSince(series.earliestUseMillis()));
                ceiling = rules.first(row.name(), row.next(), guard.generation() - changes, guard.nowMillis());
            }
        }
        KeyPosition position = KeyPosition.caughtUp(rules, row, ceiling, guard);
        boolean wasDeleted = stored != null && created.contains(row.name());
        long reached = Math.max(
                knownEnd(row.name()),
                stored != null && wasDeleted ? stored.bound().ceiling() : 0);
        if (position.counter() < reached) {
            transaction.raiseLostWrites(
                    "The counter " + UserText.quote(row.name()) + " is at " + position.counter() + ", below the "
                            + reached + (wasDeleted ? " that it may have reached." : " already granted here."));
        }
        return position.skippedTo(reached, guard.nowMillis());
    }

    private void warnOfUncoveredKey(KeyRequest request, long forMillis) {
        String advice = request.series() == null
                ? "Before a planned surge, run `sleet tune --apply`."
                : "A number's headroom goes by its width, so give its template a wider counter.";
        transaction.afterCommit(() -> {
            if (memory.uncover(request.name(), forMillis)) {
                transaction.raiseAfterCommit(
                        IdEvent.Code.KEY_UNCOVERED,
                        "Demand has taken key=" + UserText.quote(request.name())
                                + " past what a replica is sure to have. A failover in the next "
                                + (forMillis + 999) / 1000 + " s could repeat its values. " + advice);
            }
        });
    }

    private CounterRow withSettings(KeyRequest request, CounterRow stored) {
        CounterRow settings = request.series() == null ? null : seriesSettings.get(settingsRowOf(request));
        return settings == null ? stored : new CounterRow(stored.name(), stored.next(), settings.overrides());
    }

    private long knownEnd(String name) {
        LastGrant last = known.get(name);
        return last == null ? 0 : last.end();
    }

    private static String settingsRowOf(KeyRequest request) {
        return Names.settingsOfNumber(Names.keyOf(request.name()));
    }

    /** Returns how many of the region's values lie from {@code first}, which is one of them, to below {@code end}. */
    private static long valuesFrom(long first, long end, Region region) {
        return end <= first ? 0 : (end - first - 1) / region.count() + 1;
    }
}
