package dev.sleet.segment.internal.ledger;

import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.runtime.Transactions;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.Change;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.CounterTable;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.GuardTables.LockedCounters;
import dev.sleet.segment.internal.store.Locking;
import dev.sleet.segment.internal.store.NamespaceRow;
import dev.sleet.segment.internal.store.Overrides;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.WorkerRow;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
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
    private final GuardWatch watch;
    private final long defaultMinStep;

    /**
     * A key as the database records it.
     *
     * @param ceiling null if the guard has kept none
     * @param nowMillis the database's clock, if there is a ceiling
     */
    public record KeyRecord(CounterRow counter, @Nullable CeilingRow ceiling, long nowMillis) {}

    /** A counter that was, or in a dry run would be, raised. */
    public record Raise(KeyRecord before, long to) {}

    /** What fencing a namespace changed, or would. {@code laneWasAhead} means that lost grants may lie beyond the margin. */
    public record Fenced(
            long heldUntilMillis, int leasesEnded, long laneFrom, long laneTo, long laneMillis, boolean laneWasAhead) {}

    /** Creates a ledger that takes a key with no minimum step of its own to have the allocators' default. */
    public OperatorLedger(LedgerContext context, long defaultMinStep, Events events) {
        this.transactions = context.transactions();
        this.watch = new GuardWatch(context, events);
        this.defaultMinStep = defaultMinStep;
    }

    /** Returns the longest lease horizon that the rows show to be in use. */
    public static Duration longestHorizon(List<WorkerRow> workers) {
        return Duration.ofMillis(NamespaceFence.longestHorizonMillis(workers));
    }

    /**
     * Creates a key with its settings unless it exists, and returns whether it did.
     *
     * @throws SetupException if a row differs from it only in case, or it once stood higher
     */
    public boolean createKey(CounterRow wanted) {
        return call(transaction -> KeyCreation.create(transaction, wanted, defaultMinStep, 0));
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
        return call(transaction -> {
            Tables tables = transaction.tables();
            LockedCounters locked = tables.guard().lockCounters(List.of(key), Locking.WAIT);
            CounterRow row = locked.counters().get(key);
            if (row == null) {
                return Optional.empty();
            }
            CounterRow changed = new CounterRow(key, row.next(), change.apply(row));
            GuardReading guard = transaction.check(locked.guard(), OptionalLong.empty());
            Ceilings usual = Ceilings.of(changed, defaultMinStep, guard);
            CeilingRow stored = locked.ceilings().get(key);
            // A number's headroom follows from its width, which only its generators know.
            long headroom = Names.isNumberSettings(key) && stored != null
                    ? stored.bound().headroom()
                    : usual.headroom(row.next(), expectedUse);
            Ceilings rules = new Ceilings(headroom, usual.maxValue(), usual.maxLostMillis());
            KeyPosition position = Names.isNumberSettings(key) && stored == null
                    ? new KeyPosition(rules, row.next(), null)
                    : KeyPosition.caughtUp(rules, changed, stored, guard);
            KeyPosition after = position.grantedTo(position.counter(), guard.nowMillis());
            tables.counters(CounterTable.ID_SEGMENT).override(row, changed.overrides());
            tables.counters(CounterTable.ID_SEGMENT).advance(row, after.counter());
            tables.guard().writeCeilings(after.changeFrom(stored).stream().toList());
            return Optional.of(new KeyRecord(
                    new CounterRow(key, after.counter(), changed.overrides()), after.ceiling(), guard.nowMillis()));
        });
    }

    /**
     * Raises up to {@link Counters#MAX_NAMES} counters in one transaction. Names that have no row are left out.
     *
     * @param target gives the value to raise a counter to; one that is higher already stays
     * @param confirmed false to neither write nor lock
     */
    public List<Raise> raiseKeys(
            CounterTable table, List<String> names, ToLongFunction<KeyRecord> target, boolean confirmed) {
        return transactions.call(Store.Queue.KEYS, tables -> {
            Counters counters = tables.counters(table);
            Map<String, CounterRow> rows = confirmed ? counters.lock(names, Locking.WAIT) : counters.read(names);
            boolean isOwn = table == CounterTable.ID_SEGMENT;
            GuardReading guard = isOwn ? tables.guard().read() : GuardReading.unreadable(GuardReading.Access.NO_TABLES);
            Map<String, CeilingRow> ceilings = isOwn ? tables.guard().ceilings(names) : Map.of();
            List<Raise> raises = new TreeMap<>(rows)
                    .values().stream()
                            .map(row -> new KeyRecord(row, ceilings.get(row.name()), guard.nowMillis()))
                            .map(key -> new Raise(key, Math.max(key.counter().next(), target.applyAsLong(key))))
                            .toList();
            if (confirmed) {
                counters.advance(raises.stream()
                        .collect(Collectors.toMap(raise -> raise.before().counter(), Raise::to)));
                if (guard.isOn()) {
                    tables.guard()
                            .writeCeilings(raises.stream()
                                    .flatMap(raise -> ceilingAfter(raise, guard).stream())
                                    .toList());
                }
            }
            return raises;
        });
    }

    /**
     * Holds back a namespace's claims, ends its lapsed leases and moves its lane, as the failover guard does by itself.
     *
     * @param clock gives the present time from within the transaction; it may check the clocks, and refuse
     * @param confirmed false to neither write nor lock
     */
    public Fenced fence(
            NamespaceRow namespace,
            Duration leaseHorizon,
            Duration maxClockSkew,
            ToLongFunction<Tables> clock,
            boolean confirmed) {
        return transactions.call(Store.Queue.KEYS, tables -> {
            long nowMillis = clock.applyAsLong(tables);
            long skewMillis = maxClockSkew.toMillis();
            String lane = Names.laneOf(namespace.name());
            Counters counters = tables.counters(CounterTable.ID_SEGMENT);
            CounterRow row = confirmed
                    ? counters.lockOrCreate(lane, 0)
                    : counters.read(List.of(lane)).getOrDefault(lane, new CounterRow(lane, 0, Overrides.NONE));
            IdSpace space = new IdSpace(namespace.layout());
            long laneLeadMillis = Math.max(0, space.timeOfLaneCounter(row.next()) - nowMillis);
            NamespaceFence leaseFence = new NamespaceFence(nowMillis, leaseHorizon.toMillis(), skewMillis, skewMillis);
            NamespaceFence laneFence =
                    new NamespaceFence(nowMillis, leaseHorizon.toMillis(), skewMillis, laneLeadMillis + skewMillis);
            List<WorkerRow> workers = tables.workers(namespace.name());
            long laneTo = laneFence.laneCounter(row.next(), space);
            if (confirmed) {
                leaseFence.applyToLeases(tables, namespace.name(), workers);
                counters.advance(row, laneTo);
            }
            return new Fenced(
                    Math.max(namespace.heldUntilMillis(), leaseFence.heldUntilMillis()),
                    (int) workers.stream().filter(leaseFence::hasLapsed).count(),
                    row.next(),
                    laneTo,
                    space.timeOfLaneCounter(laneTo),
                    laneLeadMillis > 2 * skewMillis);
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

    private Optional<Change<CeilingRow>> ceilingAfter(Raise raise, GuardReading guard) {
        CounterRow row = raise.before().counter();
        CeilingRow stored = raise.before().ceiling();
        return new KeyPosition(Ceilings.of(row, defaultMinStep, guard), row.next(), stored)
                .skippedTo(raise.to(), guard.nowMillis())
                .changeFrom(stored);
    }

    /** Carries a refusal of bad input past the store, which would report it as a bug in the transaction. */
    private <T> T call(Function<GuardedTransaction, T> work) {
        Supplier<T> outcome = watch.call(Store.Queue.KEYS, transaction -> {
            transaction.tables().checkSchema();
            try {
                T result = work.apply(transaction);
                return () -> result;
            } catch (IllegalArgumentException e) {
                return () -> {
                    throw e;
                };
            }
        });
        return outcome.get();
    }
}
