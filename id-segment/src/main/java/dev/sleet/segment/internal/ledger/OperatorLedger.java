package dev.sleet.segment.internal.ledger;

import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.Demand;
import dev.sleet.segment.internal.grant.KeyOutcome;
import dev.sleet.segment.internal.grant.KeyRequest;
import dev.sleet.segment.internal.grant.Overrides;
import dev.sleet.segment.internal.grant.StepRule;
import dev.sleet.segment.internal.runtime.Transactions;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.Change;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.GuardTables.LockedCounters;
import dev.sleet.segment.internal.store.HorizonRow.Reach;
import dev.sleet.segment.internal.store.Locking;
import dev.sleet.segment.internal.store.NamespaceRow;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What an operator can change in keys and namespaces. Each call waits for its transaction. Each row is read again under
 * its lock, so nothing can be lowered. A function that is passed in may throw an {@code IdException} or an
 * {@link IllegalArgumentException} to refuse, and then nothing is written.
 */
public final class OperatorLedger {
    private final Transactions transactions;
    private final Ledger ledger;
    private final Events events;
    private final long defaultMinStep;

    /**
     * A key as the database records it.
     *
     * @param ceiling null if the guard has kept none
     */
    public record KeyRecord(CounterRow counter, @Nullable CeilingRow ceiling) {}

    /** What a raise does. */
    public enum Raising {
        /** It neither writes nor locks. */
        DRY_RUN,
        /** Any jump that the counter owes is still to come. */
        PLAIN,
        /** A counter that is raised has thereby made its jump for the latest fence. */
        IN_PLACE_OF_JUMP
    }

    /** A counter that was, or in a dry run would be, raised. */
    public record Raise(KeyRecord before, long to) {}

    /** What fencing a namespace changed, or would. {@code laneWasAhead} means that lost grants may lie beyond the margin. */
    public record Fenced(
            long heldUntilMillis, int leasesEnded, long laneFrom, long laneTo, long laneMillis, boolean laneWasAhead) {}

    /** Creates a ledger that takes a key with no minimum step of its own to have the allocators' default. */
    public OperatorLedger(Ledger ledger, long defaultMinStep, Events events) {
        this.ledger = ledger;
        this.transactions = ledger.transactions();
        this.events = events;
        this.defaultMinStep = defaultMinStep;
    }

    /**
     * Creates a key with its settings unless it exists, and returns whether it did.
     *
     * @throws SetupException if a row differs from it only in case, or it once stood higher
     */
    public boolean createKey(CounterRow wanted) {
        return call(attempt -> KeyCreation.create(attempt, wanted, defaultMinStep, 0));
    }

    /** Grants exactly this many values of a key, or all that it has left if that is fewer. */
    public KeyOutcome take(String key, long count) {
        KeyRequest request = new KeyRequest(key, StepRule.NO_PREFETCH, Demand.NONE, count, false, null);
        KeyOutcome outcome = call(attempt -> Objects.requireNonNull(
                new KeyBatch(attempt, ledger, CounterTable.ID_SEGMENT, /* isGuarded= */ true, List.of(request))
                        .run(Locking.WAIT)
                        .get(key)));
        return outcome instanceof KeyOutcome.TooFew tooFew ? take(key, tooFew.valuesLeft()) : outcome;
    }

    /** Returns why creating a key at this value would repeat IDs, if it would. */
    public Optional<String> dangerOfCreating(String key, long firstValue) {
        return transactions.call(Store.Queue.KEYS, tables -> MissingKeys.dangerOfCreating(tables, key, firstValue, 0));
    }

    /**
     * Replaces a key's settings, and raises its headroom if they call for more.
     *
     * @param expectedUse how many values the key is expected to grant in 20 minutes, or 0 to go by its record
     * @return the key as it then is, or nothing if it has no row
     */
    public Optional<KeyRecord> changeSettings(String key, Function<CounterRow, Overrides> change, long expectedUse) {
        return call(attempt -> {
            Tables tables = attempt.tables();
            LockedCounters locked = tables.guard().lockCounters(List.of(key), Locking.WAIT);
            GuardReading guard = attempt.requireOpen(locked.guard());
            CounterRow row = locked.counters().get(key);
            if (row == null) {
                return Optional.empty();
            }
            CounterRow changed = new CounterRow(key, row.next(), change.apply(row));
            CeilingRow stored = locked.ceilings().get(key);
            tables.counters(CounterTable.ID_SEGMENT).override(row, changed.overrides());
            if (Names.isNumberSettings(key)) {
                // A number's headroom follows from its width, which only its generators know.
                return Optional.of(new KeyRecord(changed, stored));
            }
            Ceilings usual = Ceilings.of(changed, defaultMinStep, null, guard);
            KeyPosition position = KeyPosition.caughtUp(attempt, guard, usual, key, row.next(), stored);
            Ceilings rules = new Ceilings(
                    usual.headroom(row.next(), expectedUse), usual.maxValue(), null, usual.maxLostMillis());
            KeyPosition after = new KeyPosition(rules, position.counter(), position.ceiling())
                    .grantedTo(position.counter(), guard.nowMillis());
            tables.counters(CounterTable.ID_SEGMENT).advance(row, after.counter());
            tables.guard().writeCeilings(after.changeFrom(stored).stream().toList());
            return Optional.of(
                    new KeyRecord(new CounterRow(key, after.counter(), changed.overrides()), after.ceiling()));
        });
    }

    /** Fences for a loss that only an operator knows of. Every process then reports, and drops its buffers. */
    public void declareFence(Duration lost) {
        transactions.call(Store.Queue.KEYS, tables -> {
            GuardReading found = tables.guard().read();
            GuardReading current = GuardRules.next(found, ledger.guard().newToken(found));
            tables.guard().replace(found, current);
            String cause = "An operator has run `sleet advance`.";
            String token = ledger.guard().newToken(found);
            tables.guard().replace(current, GuardRules.fence(current, token, cause, lost.toMillis(), false));
            return found;
        });
    }

    /** Returns once the database grants again. */
    public void waitOutPause() {
        call(Attempt::readOpenGuard);
    }

    /** Returns whether the server has changed, and no process has fenced it yet. */
    public static boolean isChangeUnnoticed(GuardReading found) {
        return GuardRules.next(found, "").generation() != found.generation();
    }

    /**
     * Raises up to {@link Counters#MAX_NAMES} counters in one transaction. Names that have no row are left out.
     *
     * @param target gives the value to raise a counter to; one that is higher already stays
     */
    public List<Raise> raiseKeys(
            CounterTable table, List<String> names, ToLongFunction<KeyRecord> target, Raising raising) {
        return transactions.call(Store.Queue.KEYS, tables -> {
            Counters counters = tables.counters(table);
            Map<String, CounterRow> rows =
                    raising == Raising.DRY_RUN ? counters.read(names) : counters.lock(names, Locking.WAIT);
            GuardReading guard = tables.lacks(CounterTable.ID_SEGMENT)
                    ? GuardReading.NONE
                    : tables.guard().read();
            Map<String, CeilingRow> ceilings = guard.isOn() ? KeyPosition.ceilingsOf(tables, table, names) : Map.of();
            List<Raise> raises = new TreeMap<>(rows)
                    .values().stream()
                            .map(row -> new KeyRecord(row, ceilings.get(row.name())))
                            .map(key -> new Raise(key, Math.max(key.counter().next(), target.applyAsLong(key))))
                            .toList();
            if (raising != Raising.DRY_RUN) {
                counters.advance(raises.stream()
                        .collect(Collectors.toMap(raise -> raise.before().counter(), Raise::to)));
                if (guard.isOn()) {
                    tables.guard()
                            .writeCeilings(raises.stream()
                                    .flatMap(raise -> ceilingAfter(table, raise, raising, guard).stream())
                                    .toList());
                }
            }
            return raises;
        });
    }

    /**
     * Holds back a namespace's claims, ends its lapsed leases and moves its lane, as the failover guard does by itself.
     *
     * @param least the settings to allow for, unless longer ones are on record
     * @param confirmed false to neither write nor lock
     */
    public Fenced fence(NamespaceRow namespace, Reach least, boolean confirmed) {
        return transactions.call(Store.Queue.KEYS, tables -> {
            Reach reach = NamespaceFence.recordedReach(tables, namespace.name())
                    .map(least::max)
                    .orElse(least);
            NamespaceFence.Plan plan = NamespaceFence.plan(tables, namespace, tables.clockMillis(), reach, confirmed);
            if (confirmed) {
                plan.apply(tables, tables.guard().read());
            }
            NamespaceFence fence = plan.fence();
            return new Fenced(
                    Math.max(namespace.heldUntilMillis(), fence.heldUntilMillis()),
                    (int) plan.workers().stream().filter(fence::hasLapsed).count(),
                    plan.lane().next(),
                    plan.laneTo(),
                    new IdSpace(namespace.layout()).timeOfLaneCounter(plan.laneTo()),
                    fence.leadMillis() > 0);
        });
    }

    /**
     * Writes a key's row and puts it back, so that a transaction like a grant can be timed. A commit that wrote nothing
     * would skip the flush to disk, which is most of a grant's time. Returns whether the key has a row.
     */
    public boolean rewrite(String key) {
        return transactions.call(Store.Queue.KEYS, tables -> {
            Counters counters = tables.counters(CounterTable.ID_SEGMENT);
            Optional<CounterRow> locked = counters.lock(key);
            locked.ifPresent(row -> {
                Overrides set = row.overrides();
                double otherShare = Objects.equals(set.prefetchAt(), 0.5) ? 0.25 : 0.5;
                Overrides other =
                        new Overrides(set.minStep(), set.maxStep(), otherShare, set.segmentLifetime(), set.maxValue());
                counters.override(row, other);
                counters.override(new CounterRow(key, row.next(), other), set);
            });
            return locked.isPresent();
        });
    }

    private Optional<Change<CeilingRow>> ceilingAfter(
            CounterTable table, Raise raise, Raising raising, GuardReading guard) {
        CounterRow row = raise.before().counter();
        CeilingRow stored = raise.before().ceiling();
        Ceilings rules = Ceilings.of(row, defaultMinStep, null, guard);
        long nowMillis = guard.nowMillis();
        if (raising == Raising.IN_PLACE_OF_JUMP && raise.to() > row.next()) {
            boolean isNumber =
                    table == CounterTable.ID_SEGMENT && !Names.keyOf(row.name()).equals(row.name());
            if (stored != null) {
                return Optional.of(new Change<>(
                        stored, rules.afterJump(stored, row.next(), raise.to(), guard.generation(), nowMillis)));
            } else if (!isNumber) {
                String name = Ceilings.rowName(table, row.name());
                return Optional.of(new Change<>(null, rules.first(name, raise.to(), guard.generation(), nowMillis)));
            }
        }
        return new KeyPosition(rules, row.next(), stored)
                .skippedTo(raise.to(), nowMillis)
                .changeFrom(stored);
    }

    /** Carries a refusal of bad input past the store, which would report it as a bug in the transaction. */
    private <T> T call(Function<Attempt, T> work) {
        transactions.call(Store.Queue.KEYS, tables -> {
            tables.checkSchema();
            return true;
        });
        // An operator's tool does not poll, so it hears of the guard only while it waits for it.
        GuardEvents.Member member = new GuardEvents.Member(events);
        ledger.guard().events().add(member);
        try {
            return ledger.<Supplier<T>>call(Store.Queue.KEYS, events, attempt -> {
                        try {
                            T result = work.apply(attempt);
                            return () -> result;
                        } catch (IllegalArgumentException e) {
                            return () -> {
                                throw e;
                            };
                        }
                    })
                    .get();
        } finally {
            ledger.guard().events().remove(member);
        }
    }
}
