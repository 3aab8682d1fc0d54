package dev.sleet.segment.internal.ledger;

import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.grant.ClockReading;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.Grants;
import dev.sleet.segment.internal.grant.KeyOutcome;
import dev.sleet.segment.internal.grant.KeyRequest;
import dev.sleet.segment.internal.grant.Overrides;
import dev.sleet.segment.internal.runtime.Transactions;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.Locking;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** An allocator's transactions on its table of counters. */
final class KeyLedger implements Grants.ForAllocator {
    private final Ledger ledger;
    private final CounterTable table;
    private final Events events;
    private final GuardEvents.Member member;

    /** False for Leaf's table in a database that says it has none of Sleet's. The guard has nowhere to keep a record there. */
    private volatile boolean isGuarded = true;

    KeyLedger(Ledger ledger, CounterTable table, Events events) {
        this.ledger = ledger;
        this.table = table;
        this.events = events;
        this.member = new GuardEvents.Member(events);
    }

    @Override
    public void join() {
        isGuarded =
                table == CounterTable.ID_SEGMENT || ledger.transactions().call(Store.Queue.KEYS, this::isBesideSleet);
        ledger.checkAtStart(Store.Queue.KEYS, events, tables -> {
            if (isGuarded) {
                tables.checkPrivileges();
                tables.checkSchema();
            }
        });
        if (!isGuarded) {
            ledger.guard().events().announceLackOfTables(events);
            return;
        }
        ledger.guard().join(member);
        try {
            ledger.call(Store.Queue.KEYS, events, Attempt::readOpenGuard);
        } catch (RuntimeException e) {
            // An allocator may start on a replica that is about to be promoted. Its polls see to the rest.
            if (!(e instanceof UnavailableException unavailable && unavailable.is(IdException.Reason.READ_ONLY))) {
                leave();
                throw e;
            }
        }
    }

    /** Leaf's table is asked for first. A dump brings it back after Sleet's, so a restore does not look like their absence. */
    private boolean isBesideSleet(Tables tables) {
        tables.counters(table).check();
        return !tables.lacks(CounterTable.ID_SEGMENT);
    }

    @Override
    public void whenLate(Runnable dropBuffers) {
        member.dropBuffers = dropBuffers;
    }

    @Override
    public void leave() {
        ledger.guard().leave(member);
        ledger.holdings().giveUpRoom(this);
    }

    @Override
    public boolean createKey(String key, long firstValue, long minStep) {
        Require.that(
                table == CounterTable.ID_SEGMENT,
                "An allocator on leaf_alloc creates no rows. Insert the tag as you would for Leaf");
        return ledger.call(Store.Queue.KEYS, events, attempt -> {
            Holdings.Counter held =
                    ledger.holdings().counters(table, List.of(key)).get(key);
            CounterRow wanted = new CounterRow(key, firstValue, Overrides.NONE);
            return KeyCreation.create(attempt, wanted, minStep, held == null ? 0 : held.end());
        });
    }

    @Override
    public boolean hasKey(String key) {
        return ledger.transactions()
                .call(
                        Store.Queue.KEYS,
                        tables -> !tables.counters(table).read(List.of(key)).isEmpty());
    }

    @Override
    public CompletableFuture<Map<String, KeyOutcome>> keys(List<KeyRequest> batch, boolean waitsForLocks) {
        Require.between("requests", batch.size(), 1, MAX_BATCH);
        CompletableFuture<Map<String, KeyOutcome>> reply = ledger.startUnlessPaused(
                Store.Queue.KEYS,
                events,
                attempt -> new KeyBatch(attempt, ledger, table, isGuarded, batch)
                        .run(waitsForLocks ? Locking.WAIT : Locking.SKIP));
        return batch.size() == 1 ? reply : reply.exceptionallyCompose(thrown -> retryInHalves(batch, thrown));
    }

    @Override
    public CompletableFuture<Map<String, Overrides>> poll(List<String> page) {
        Require.between("names", page.size(), 0, MAX_BATCH);
        return ledger.start(Store.Queue.KEYS, events, attempt -> {
            Map<String, Holdings.Counter> held = ledger.holdings().counters(table, page);
            Map<String, CounterRow> rows = attempt.tables().counters(table).read(page);
            List<Holdings.Counter> behind = KeyBatch.behind(held, rows);
            if (!behind.isEmpty()) {
                KeyBatch.restore(attempt, table, behind, isGuarded ? attempt.readOpenGuard() : GuardReading.NONE);
            }
            return rows.values().stream().collect(Collectors.toMap(CounterRow::name, CounterRow::overrides));
        });
    }

    @Override
    public CompletableFuture<ClockReading> clock() {
        Timeline timeline = ledger.timeline();
        return ledger.transactions()
                .start(Store.Queue.KEYS, tables -> new ClockReading(tables.clockMillis(), timeline.nanoTime()));
    }

    /** The database may refuse one row's new value, as when it overflows its column. That row has to fail alone. */
    private CompletableFuture<Map<String, KeyOutcome>> retryInHalves(List<KeyRequest> batch, Throwable thrown) {
        IdException failure = Transactions.failureOf(thrown);
        if (!failure.is(IdException.Reason.STATEMENT_REFUSED)) {
            return CompletableFuture.failedFuture(failure);
        }
        int half = batch.size() / 2;
        return outcomesOf(batch.subList(0, half))
                .thenCompose(first -> outcomesOf(batch.subList(half, batch.size()))
                        .thenApply(second -> {
                            Map<String, KeyOutcome> all = new HashMap<>(first);
                            all.putAll(second);
                            return all;
                        }));
    }

    private CompletableFuture<Map<String, KeyOutcome>> outcomesOf(List<KeyRequest> batch) {
        return keys(batch, false)
                .exceptionally(thrown -> batch.stream()
                        .collect(Collectors.toMap(
                                KeyRequest::name, request -> new KeyOutcome.Refused(Transactions.failureOf(thrown)))));
    }
}
