package dev.sleet.segment.internal.ledger;

import dev.sleet.core.IdEvent;
import dev.sleet.core.internal.Region;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.Grants;
import dev.sleet.segment.internal.grant.Overrides;
import dev.sleet.segment.internal.grant.Terms;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.Change;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.GuardRow;
import dev.sleet.segment.internal.store.Locking;
import dev.sleet.segment.internal.store.NamespaceRow;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.WorkerRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Raises or creates again whatever the database shows lower than this process was granted, or does not show at all. */
final class Repairs {
    private Repairs() {}

    /**
     * Something that the database had lost.
     *
     * @param finding what was wrong, as a sentence
     * @param isCovered whether the latest fence keeps all grants clear of it anyway
     */
    record Loss(String subject, String finding, boolean isCovered) {}

    /** Reads first and locks only the rows that are behind, as most reports find nothing. */
    static List<Loss> restoreCounters(
            Attempt attempt, GuardReading guard, CounterTable table, List<Holdings.Counter> held) {
        if (table == CounterTable.LEAF_ALLOC && attempt.tables().lacks(table)) {
            return List.of();
        }
        Counters counters = attempt.tables().counters(table);
        // Rows are always taken in one order, so that two transactions cannot deadlock.
        List<Holdings.Counter> sorted = held.stream()
                .sorted(Comparator.comparing(Holdings.Counter::name))
                .toList();
        List<Loss> losses = new ArrayList<>();
        for (int from = 0; from < sorted.size(); from += Grants.MAX_BATCH) {
            List<Holdings.Counter> some = sorted.subList(from, Math.min(sorted.size(), from + Grants.MAX_BATCH));
            NumberForms.restore(attempt.tables(), some);
            Map<String, CounterRow> rows = counters.read(namesOf(some));
            List<Holdings.Counter> behind = some.stream()
                    .filter(mine -> isBehind(rows.get(mine.name()), mine.end()))
                    .toList();
            if (!behind.isEmpty()) {
                losses.addAll(raiseCounters(attempt, guard, table, behind, rows.keySet()));
            }
        }
        return losses;
    }

    private static List<Loss> raiseCounters(
            Attempt attempt,
            GuardReading guard,
            CounterTable table,
            List<Holdings.Counter> behind,
            Set<String> existing) {
        Tables tables = attempt.tables();
        Counters counters = tables.counters(table);
        Map<String, CeilingRow> ceilings =
                guard.isOn() ? KeyPosition.ceilingsOf(tables, table, namesOf(behind)) : Map.of();
        Set<String> created = new HashSet<>();
        for (Holdings.Counter mine : behind) {
            // A ceiling without its counter is the mark of a row that was deleted on purpose, unless a restore did it.
            boolean wasDeleted =
                    ceilings.containsKey(mine.name()) && !guard.server().isFenced();
            if (!existing.contains(mine.name())
                    && !wasDeleted
                    && table == CounterTable.ID_SEGMENT
                    && counters.insert(mine.name(), 1)) {
                created.add(mine.name());
            }
        }
        Map<String, CounterRow> locked = counters.lock(namesOf(behind), Locking.WAIT);
        List<Loss> losses = new ArrayList<>();
        Map<CounterRow, Long> nextValues = new HashMap<>();
        List<Change<CeilingRow>> ceilingChanges = new ArrayList<>();
        for (Holdings.Counter mine : behind) {
            CounterRow row = locked.get(mine.name());
            CeilingRow ceiling = ceilings.get(mine.name());
            if (row == null ? ceiling != null || !guard.isOn() : row.next() >= mine.end()) {
                continue;
            }
            Overrides settings = row == null || created.contains(mine.name()) ? mine.overrides() : row.overrides();
            CounterRow lost = new CounterRow(mine.name(), row == null ? 1 : row.next(), settings);
            Ceilings rules = Ceilings.of(lost, mine.stepRule().defaults().minStep(), mine.series(), guard);
            String ceilingName = Ceilings.rowName(table, mine.name());
            long afterJump = KeyPosition.caughtUp(attempt, guard, rules, ceilingName, lost.next(), ceiling)
                    .counter();
            losses.add(new Loss(
                    Names.subjectOf(mine.name()),
                    behind(mine.name(), row == null || created.contains(mine.name()) ? null : row, mine.end()),
                    afterJump >= mine.end()));
            if (row != null) {
                nextValues.put(row, mine.end());
            }
            if (row != null && created.contains(mine.name())) {
                counters.override(row, mine.overrides());
            }
            if (ceiling == null && guard.isOn()) {
                // Others may have been granted more, so the new ceiling still owes the jump of this fence.
                long generation = guard.generation() - (guard.server().isFenced() ? 1 : 0);
                ceilingChanges.add(
                        new Change<>(null, rules.first(ceilingName, mine.end(), generation, guard.nowMillis())));
            }
        }
        counters.advance(nextValues);
        if (!ceilingChanges.isEmpty()) {
            tables.guard().writeCeilings(ceilingChanges);
        }
        return losses;
    }

    static List<Loss> restoreNamespace(Tables tables, GuardReading guard, Holdings.Namespace held, Holdings holdings) {
        Terms terms = held.terms();
        String subject = "namespace=" + terms.namespace();
        String lane = Names.laneOf(terms.namespace());
        if (tables.namespace(terms.namespace())
                .filter(row -> !row.layout().equals(terms.layout()))
                .isPresent()) {
            // It is another ID space by now, which a running generator learns at its next request.
            return List.of();
        }
        NamespaceRow namespace = NamespaceLedger.stored(tables, terms);
        Counters counters = tables.counters(CounterTable.ID_SEGMENT);
        Map<Integer, WorkerRow> workers =
                tables.workers(terms.namespace()).stream().collect(Collectors.toMap(WorkerRow::workerId, row -> row));
        boolean isFenceToCome = guard.isOn()
                && NamespaceFence.isDue(
                        guard, tables.guard().ceilings(List.of(lane)).get(lane));
        List<Loss> losses = new ArrayList<>();
        long laneEnd = Math.max(held.laneEnd(), held.pushedLaneEnd());
        if (isBehind(counters.read(List.of(lane)).get(lane), laneEnd)) {
            CounterRow row = counters.lockOrCreate(lane, 0);
            if (row.next() < laneEnd) {
                counters.advance(row, laneEnd);
                losses.add(new Loss(subject, behind(lane, row, laneEnd), isFenceToCome));
            }
        }
        for (WorkerRow mine : held.leases().values()) {
            if (!hasLost(workers.get(mine.workerId()), mine)) {
                continue;
            }
            Optional<WorkerRow> stored = tables.lockWorker(terms.namespace(), mine.workerId());
            // A release shortens the row, and may have done so since the report began.
            WorkerRow mineNow =
                    Objects.requireNonNull(holdings.namespace(terms).leases().get(mine.workerId()));
            if (hasLost(stored.orElse(null), mine) && hasLost(stored.orElse(null), mineNow)) {
                boolean mayRenew = !NamespaceFence.endsBefore(mine, guard.row().fencedAtMillis() + terms.skewMillis());
                LeaseLedger.write(tables, terms, stored, restored(stored.orElse(null), mineNow, mayRenew));
                losses.add(new Loss(
                        subject,
                        "The row of worker=" + mine.workerId() + " in " + subject + " lacks the lease until "
                                + Instant.ofEpochMilli(mine.untilMillis()) + " that was granted here.",
                        isFenceToCome || namespace.heldUntilMillis() >= mine.untilMillis()));
            }
        }
        return losses;
    }

    /** Nothing but a loss removes a row, takes its start back, or takes its end below what its holder was told. */
    static boolean hasLost(@Nullable WorkerRow stored, WorkerRow mine) {
        return stored == null || stored.untilMillis() < mine.untilMillis() || stored.fromMillis() < mine.fromMillis();
    }

    /** Of two holders of one worker ID, the one that claimed later keeps it, with the later of their ends. */
    private static WorkerRow restored(@Nullable WorkerRow stored, WorkerRow mine, boolean mayRenew) {
        WorkerRow own = mayRenew ? mine : mine.ended();
        if (stored == null) {
            return own;
        }
        WorkerRow keeper = LeaseLedger.isTakenOver(stored, mine.token(), mine.fromMillis()) ? stored : own;
        // A fence reads a lease's horizon from these two times, so they have to move together.
        return keeper.renewed(
                Math.max(stored.untilMillis(), mine.untilMillis()),
                Math.max(stored.lastSeenMillis(), mine.lastSeenMillis()),
                keeper.skewMillis());
    }

    static List<Loss> restoreRegion(Tables tables, GuardReading guard, Region region) {
        if (!guard.region().equals(Region.WHOLE)) {
            return List.of();
        }
        GuardRow.Settings settings = guard.row().settings();
        GuardRow assigned = guard.row().with(new GuardRow.Settings(settings.enabled(), settings.maxLostTime(), region));
        tables.guard().replace(guard, guard.with(assigned, guard.server()));
        String finding =
                "The database has forgotten that it is region " + region.index() + " of " + region.count() + ".";
        return List.of(new Loss(IdEvent.DATABASE, finding, false));
    }

    private static boolean isBehind(@Nullable CounterRow row, long end) {
        return row == null ? end > 0 : row.next() < end;
    }

    private static String behind(String name, @Nullable CounterRow row, long end) {
        return "The counter " + UserText.quote(name) + (row == null ? " is missing" : " is at " + row.next())
                + ", although values below " + end + " were granted here.";
    }

    private static List<String> namesOf(List<Holdings.Counter> held) {
        return held.stream().map(Holdings.Counter::name).toList();
    }
}
