package dev.sleet.segment.internal.database;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdListener;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.DatabaseStatus;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.Grants;
import dev.sleet.segment.internal.grant.Terms;
import dev.sleet.segment.internal.ledger.Ledger;
import dev.sleet.segment.internal.ledger.SettingsLedger;
import dev.sleet.segment.internal.runtime.Lifecycle;
import dev.sleet.segment.internal.runtime.Scheduler;
import dev.sleet.segment.internal.runtime.ThreadScheduler;
import dev.sleet.segment.internal.runtime.Transactions;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An open database as generators see it: a store, time and timers. A simulation replaces these three and no more. */
public final class Backend implements IdDatabase {
    private static final Logger LOG = LoggerFactory.getLogger("dev.sleet");

    private final Store store;
    private final Timeline timeline;
    private final Lifecycle lifecycle;
    private final Transactions transactions;
    private final Ledger ledger;
    private final Map<IdEvent.Code, Long> eventCounts = new ConcurrentHashMap<>();

    public Backend(Store store, Timeline timeline, Scheduler scheduler) {
        this.store = store;
        this.timeline = timeline;
        this.lifecycle = new Lifecycle(timeline, scheduler);
        this.transactions = new Transactions(store, timeline, lifecycle);
        this.ledger = new Ledger(transactions, timeline, lifecycle);
    }

    /** Puts a store on real time, once it has answered. */
    public static Backend open(Store store) {
        Backend backend = new Backend(store, Timeline.system(), new ThreadScheduler());
        try {
            backend.transactions.call(Store.Queue.LEASE, Tables::clockMillis);
            return backend;
        } catch (RuntimeException e) {
            backend.close();
            throw e;
        }
    }

    public static Backend of(IdDatabase database) {
        return (Backend) Require.present("database", database);
    }

    public Timeline timeline() {
        return timeline;
    }

    public Lifecycle lifecycle() {
        return lifecycle;
    }

    public Transactions transactions() {
        return transactions;
    }

    public Ledger ledger() {
        return ledger;
    }

    public Grants.ForGenerator grantsFor(Terms terms, Events events) {
        return ledger.forGenerator(terms, events);
    }

    public Grants.ForAllocator grantsFor(CounterTable table, int maxKeys, Events events) {
        return ledger.forAllocator(table, maxKeys, events);
    }

    /** Returns events that go to SLF4J and the listener, and are counted in the status. */
    public Events events(IdListener listener) {
        Events.Log log = (severity, line, cause) -> {
            switch (severity) {
                case INFO -> LOG.info(line, cause);
                case WARNING -> LOG.warn(line, cause);
                case ALARM -> LOG.error(line, cause);
            }
        };
        return new Events(listener, log, code -> eventCounts.merge(code, 1L, Long::sum), timeline);
    }

    @Override
    public void migrate() {
        transactions.migrate();
        new SettingsLedger(ledger).recordFirstServer();
    }

    @Override
    public void assignRegion(int index, int count) {
        new SettingsLedger(ledger).assignRegion(index, count);
    }

    @Override
    public DatabaseStatus status() {
        return new DatabaseStatus(
                store.breaker(), ledger.grants(), ledger.grantTime(), Map.copyOf(eventCounts), ledger.guardStatus());
    }

    /**
     * Gives up every lease and buffer and closes the connections, so that copies of this process's memory share nothing.
     * Calls fail with an {@code UnavailableException} until {@link #resume}.
     */
    public synchronized void suspend() {
        lifecycle.suspend();
        store.suspend();
    }

    /**
     * Starts the generators and allocators again, and waits for that as {@code build()} does. It does nothing unless they
     * are suspended. If it throws, it can be called again.
     */
    public synchronized void resume() {
        store.resume();
        lifecycle.resume();
    }

    @Override
    public void close() {
        if (lifecycle.close()) {
            store.close();
        }
    }
}
