package dev.sleet.hybrid.simulation;

import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.ledger.OperatorLedger;
import dev.sleet.segment.internal.ledger.SettingsLedger;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.GuardRow;
import dev.sleet.segment.internal.store.Overrides;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.memory.MemoryStore;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalInt;

/** The one database of a run: its rows, its clock, and how the network treats requests to it. */
final class SharedDatabase {
    enum Weather {
        CALM,
        DOWN,
        /** Some requests and replies are lost, and some are late. */
        STORMY
    }

    final MemoryStore rows;
    private final VirtualTimeline time;
    long clockOffset;
    private Weather weather = Weather.CALM;
    private long calmSince;
    private long preparedAt;
    private int failovers;

    SharedDatabase(VirtualTimeline time) {
        this.time = time;
        this.rows =
                MemoryStore.withReplica(() -> Instant.ofEpochMilli(time.trueMillis() + clockOffset), time::trueMillis);
    }

    /** Sets the guard and creates the keys, long enough before the run that no failover loses them. */
    void prepare() {
        Backend operator = new Backend(rows, time, time);
        new SettingsLedger(operator)
                .change(old -> new GuardRow.Settings(true, Scenario.MAX_LOST_TIME, old.region()), true);
        OperatorLedger keys = new OperatorLedger(operator, 4, operator.events(event -> {}));
        keys.createKey(new CounterRow(Promises.KEY, 1, Overrides.NONE));
        keys.createKey(new CounterRow(BulkKey.NAME, 1, Overrides.NONE));
        preparedAt = time.trueMillis();
    }

    /** Returns the time of the latest fence. */
    long fencedAt() {
        return guard().fencedAtMillis();
    }

    private GuardRow guard() {
        return rows.transact(Store.Queue.KEYS, tables -> tables.guard().read().row())
                .join();
    }

    int failovers() {
        return failovers;
    }

    /**
     * Changes the server and loses up to this much, and returns how many writes that was. It keeps within the promise:
     * three failovers at most, each after the fence of the one before, and losing neither that fence nor the keys.
     */
    OptionalInt failOver(long lostMillis) {
        GuardRow guard = guard();
        if (failovers == 3 || guard.generation() < failovers) {
            return OptionalInt.empty();
        }
        Promises.check(guard.generation() == failovers, () -> "The guard fenced with no failover: " + guard);
        failovers++;
        long kept = Math.max(preparedAt, guard.fencedAtMillis());
        return OptionalInt.of(rows.failOver(Duration.ofMillis(Math.min(lostMillis, time.trueMillis() - kept))));
    }

    Weather weather() {
        return weather;
    }

    boolean isDownFor(Node node) {
        return weather == Weather.DOWN || time.trueMillis() < node.cutOffUntil;
    }

    void set(Weather next) {
        calmSince = weather == Weather.CALM ? calmSince : time.trueMillis();
        weather = next;
    }

    /** Returns the true time since which no request has been harmed. */
    long calmSince() {
        return weather == Weather.CALM ? calmSince : Long.MAX_VALUE;
    }
}
