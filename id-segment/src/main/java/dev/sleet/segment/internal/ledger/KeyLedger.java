package dev.sleet.segment.internal.ledger;

import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Require;
import dev.sleet.segment.internal.ledger.LastGrants.LastGrant;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.CounterTable;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.Locking;
import dev.sleet.segment.internal.store.Overrides;
import dev.sleet.segment.internal.store.Store;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** An allocator's transactions on its table of counters. Names must already be in their one spelling. */
public final class KeyLedger {
    /** The most requests that one grant takes. */
    public static final int MAX_BATCH = Counters.MAX_NAMES;

    private final CounterTable table;
    private final GuardWatch watch;
    private final LastGrants lastGrants;

    /** Creates a ledger that remembers the last grants of at least twice as many keys as the allocator holds. */
    public KeyLedger(LedgerContext context, CounterTable table, int maxKeys, Events events) {
        this.table = table;
        this.watch = new GuardWatch(context, events);
        this.lastGrants = new LastGrants(maxKeys);
    }

    /** Checks the tables, and warns of server settings that lose commits and of a guard that cannot run. */
    public void checkAtStart() {
        List<String> risks = watch.call(Store.Queue.KEYS, transaction -> {
            if (table == CounterTable.ID_SEGMENT) {
                transaction.tables().checkSchema();
                transaction.tables().checkPrivileges();
            }
            transaction.tables().counters(table).check();
            return transaction.tables().durabilityRisks();
        });
        watch.warnOfRisks(risks);
        try {
            if (table == CounterTable.ID_SEGMENT) {
                watch.call(Store.Queue.KEYS, GuardedTransaction::check);
            }
        } catch (UnavailableException e) {
            // An allocator may start on a replica that is about to be promoted. Its first grant fences then.
            if (!e.reason().equals(Optional.of(IdException.Reason.READ_ONLY))) {
                throw e;
            }
        }
    }

    /**
     * Creates a key unless it exists, and returns whether it did.
     *
     * @throws SetupException if a row differs from it only in case, or it once stood above {@code firstValue}
     */
    public boolean create(String key, long firstValue, long minStep) {
        Require.that(
                table == CounterTable.ID_SEGMENT,
                "An allocator on leaf_alloc creates no rows. Insert the tag as you would for Leaf");
        return watch.call(Store.Queue.KEYS, transaction -> {
            LastGrant last = lastGrants.of(List.of(key)).get(key);
            CounterRow wanted = new CounterRow(key, firstValue, Overrides.NONE);
            return KeyCreation.create(transaction, wanted, minStep, last == null ? 0 : last.end());
        });
    }

    /** Returns whether the key has a row. */
    public boolean exists(String key) {
        return watch.call(
                Store.Queue.KEYS,
                transaction ->
                        !transaction.tables().counters(table).read(List.of(key)).isEmpty());
    }

    /** Grants up to {@link #MAX_BATCH} different keys in one transaction. It waits for no row that is locked. */
    public CompletableFuture<Map<String, KeyOutcome>> grant(List<KeyRequest> requests) {
        return grant(requests, Locking.SKIP);
    }

    /** Grants one key, and waits for its row if that is locked. It fails if the lock is not had in time. */
    public CompletableFuture<KeyOutcome> grantWaiting(KeyRequest request) {
        return grant(List.of(request), Locking.WAIT)
                .thenApply(outcomes -> Objects.requireNonNull(outcomes.get(request.name())));
    }

    /**
     * Returns the settings of those of the named rows that exist. It also looks for a change of server and for lost
     * writes, and raises any counter that is behind this process's last grant. For a number, name both its settings row
     * and its periods. Any number of names can be given, even none.
     */
    public CompletableFuture<Map<String, Overrides>> poll(Collection<String> names) {
        List<String> all = Stream.concat(lastGrants.latest().stream(), names.stream())
                .distinct()
                .toList();
        return watch.start(Store.Queue.KEYS, transaction -> poll(transaction, all));
    }

    private CompletableFuture<Map<String, KeyOutcome>> grant(List<KeyRequest> requests, Locking locking) {
        Require.between("requests", requests.size(), 1, MAX_BATCH);
        return watch.grant(
                Store.Queue.KEYS,
                transaction -> batch(transaction, requests).run(locking),
                outcomes -> (int) outcomes.values().stream()
                        .filter(KeyOutcome.Granted.class::isInstance)
                        .count());
    }

    private Map<String, Overrides> poll(GuardedTransaction transaction, List<String> names) {
        Map<String, Overrides> settings = new HashMap<>();
        List<KeyRequest> behind = new ArrayList<>();
        for (int from = 0; from < names.size(); from += MAX_BATCH) {
            List<String> some = names.subList(from, Math.min(names.size(), from + MAX_BATCH));
            Map<String, LastGrant> known = lastGrants.of(some);
            transaction.tables().counters(table).read(some).forEach((name, row) -> {
                settings.put(name, row.overrides());
                LastGrant last = known.get(name);
                if (last != null && row.next() < last.end() && behind.size() < MAX_BATCH) {
                    behind.add(KeyRequest.of(name, 1, false, (overrides, room) -> 0));
                }
            });
        }
        if (behind.isEmpty()) {
            checkGuard(transaction);
        } else {
            // A grant of no values does all that is needed: it fences, jumps, and raises the alarm if that falls short.
            batch(transaction, behind).run(Locking.SKIP);
        }
        return settings;
    }

    private KeyBatch batch(GuardedTransaction transaction, List<KeyRequest> requests) {
        return new KeyBatch(transaction, table, lastGrants, watch.memory(), requests);
    }

    private void checkGuard(GuardedTransaction transaction) {
        if (table == CounterTable.ID_SEGMENT) {
            transaction.check();
        }
    }
}
