package dev.sleet.hybrid.simulation;

import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.grant.Grants;
import dev.sleet.segment.internal.grant.LeaseRequest;
import dev.sleet.segment.internal.grant.Overrides;
import dev.sleet.segment.internal.grant.Terms;
import dev.sleet.segment.internal.ledger.OperatorLedger;
import dev.sleet.segment.internal.ledger.SettingsLedger;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.GuardRow;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.memory.Journal;
import dev.sleet.segment.internal.store.memory.MemoryStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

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
    private final Scenario scenario;
    private final List<Journal.State> earlierStates = new ArrayList<>();
    private long preparedAt;
    private long pausedAt;
    private int failovers;

    SharedDatabase(VirtualTimeline time, Scenario scenario) {
        this.scenario = scenario;
        this.time = time;
        this.rows =
                MemoryStore.withReplica(() -> Instant.ofEpochMilli(time.trueMillis() + clockOffset), time::trueMillis);
    }

    /** Sets the guard and puts the key and the settings on record, long enough before the run that no failover loses them. */
    void prepare() {
        Backend operator = new Backend(rows, time, time);
        new SettingsLedger(operator.ledger())
                .change(old -> new GuardRow.Settings(true, Scenario.MAX_LOST_TIME, old.region()), true);
        OperatorLedger keys = new OperatorLedger(operator.ledger(), 4, operator.events(event -> {}));
        keys.createKey(new CounterRow(Promises.KEY, 1, Overrides.NONE));
        Terms terms = new Terms(
                "default", scenario.layout(), 0, 0, scenario.leaseHorizon(), scenario.maxClockSkew(), "an earlier run");
        Grants.ForGenerator earlier = operator.grantsFor(terms, operator.events(event -> {}));
        long now = time.trueMillis();
        earlier.lease(new LeaseRequest("earlier", null, time.nanoTime(), now, now, 0, 0))
                .join();
        earlier.release("earlier", 0).join();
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

    /** Changes the server, and goes back by up to this much or to a state of an earlier primary. Returns the writes lost. */
    int failOver(long lostMillis) {
        failovers++;
        Duration lost = Duration.ofMillis(Math.min(lostMillis, time.trueMillis() - preparedAt));
        earlierStates.add(rows.state(lost));
        earlierStates.add(rows.state(Duration.ZERO));
        int choice = time.random().nextBoolean()
                ? earlierStates.size() - 2
                : time.random().nextInt(earlierStates.size());
        pausedAt = time.trueMillis();
        return rows.start(true, earlierStates.get(choice));
    }

    /** Returns how far ahead of the clock a fence puts the lane. */
    long laneLeadMillis() {
        return 2 * scenario.maxClockSkew().toMillis();
    }

    /** Notes whether the guard has paused the database, or is about to. */
    void watchPause() {
        GuardReading guard =
                rows.transact(Store.Queue.KEYS, tables -> tables.guard().read()).join();
        if (guard.isPaused()
                || !guard.server().seen().parts().equals(guard.name().parts())) {
            pausedAt = time.trueMillis();
        }
    }

    /** Returns the true time since which no request has been harmed, or refused by the guard. */
    long openSince() {
        watchPause();
        return Math.max(calmSince(), pausedAt);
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
