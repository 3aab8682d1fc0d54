package dev.sleet.bench.failover;

import dev.sleet.bench.Login;
import dev.sleet.testkit.Patience;
import dev.sleet.testkit.ReplicatedPair;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * A few lossy failovers of one Sleet database, one after another. Nobody acts as Sleet's operator: the run only promotes
 * the replica and moves the database's address, as an automatic failover would.
 */
final class Series {
    /** The guard stops fencing when the server has changed more often than this in ten minutes. */
    static final int MOST_FAILOVERS = 3;

    /** How many services run before the lost time, how many start during it, and how many after it. */
    private static final int SERVICES_PER_PHASE = 2;

    private static final Duration LONGEST_EXTRA_LAG = Duration.ofSeconds(4);
    private static final Duration LONGEST_EXTRA_OUTAGE = Duration.ofSeconds(2);

    /** How long a new holder of a worker ID draws beside the services that were cut off. */
    private static final Duration SIDE_BY_SIDE = Duration.ofSeconds(2);

    private final ReplicatedPair pair;
    private final TestDatabase database;
    private final Services services;
    private final Findings findings;
    private final RandomGenerator random;
    private final List<Service> connected = new ArrayList<>();
    private final List<Service> cutOff = new ArrayList<>();

    /** What becomes of a service when the primary dies. */
    private enum Fate {
        RECONNECTS,
        DIES,
        IS_CUT_OFF
    }

    private Series(ReplicatedPair pair, Services services, Findings findings, RandomGenerator random) {
        this.pair = pair;
        this.database = pair.primary().createDatabase();
        this.services = services;
        this.findings = findings;
        this.random = random;
    }

    /** Runs the failovers on a new database of the pair, and returns how much time each lost. */
    static List<Duration> run(
            ReplicatedPair pair, int failovers, boolean guarded, RandomGenerator random, Findings findings)
            throws IOException, InterruptedException {
        try (Services services = new Services(findings)) {
            Series series = new Series(pair, services, findings, random);
            series.start(guarded);
            List<Duration> lostTimes = new ArrayList<>();
            for (int number = 1; number <= failovers; number++) {
                if (number > 1) {
                    pair.replaceReplica();
                }
                lostTimes.add(series.failOver(number));
                if (guarded) {
                    GuardRow.requireFences(number, series.onPrimary(), findings);
                }
            }
            series.finish();
            return lostTimes;
        }
    }

    /** The guard's promise is for keys that were in use before the lost time, so every key is drawn from here. */
    private void start(boolean guarded) throws IOException {
        Login.migrated(database);
        if (!guarded) {
            GuardRow.switchOff(database);
        }
        Services.prepare(database);
        launch("from the start").forEach(Service::awaitServing);
        connected.get(0).drawRare();
    }

    private Duration failOver(int number) throws IOException, InterruptedException {
        // The promise does not cover the loss of the previous failover's fence.
        pair.awaitCaughtUp();
        pair.stopReplicating();
        long lagBeganNanos = System.nanoTime();
        findings.tell("failover " + number + ": the replica begins to lag");
        connected.forEach(service -> service.order(Order.SURGE));
        List<Service> startedInLostTime = launch("in lost time " + number);
        startedInLostTime.forEach(Service::awaitServing);
        Service witness = startedInLostTime.get(0);
        witness.drawRare();
        sleepUpTo(LONGEST_EXTRA_LAG);

        findings.tell("rows on the primary: " + Rows.of(onPrimary()));
        findings.tell("rows on the replica: " + Rows.of(pair.replica().sameAs(database)));
        pair.primary().kill();
        Duration lost = Duration.ofNanos(System.nanoTime() - lagBeganNanos);
        // One service always keeps grants that only the dead server knew of, and never tells the new one.
        List.copyOf(connected).forEach(service -> meet(service.equals(witness) ? Fate.IS_CUT_OFF : anyFate(), service));
        List<Service> startedAfter = launch("after failover " + number);
        sleepUpTo(LONGEST_EXTRA_OUTAGE);
        pair.promote();
        connected.forEach(service -> service.turnTo(pair.primary()));
        findings.tell("the replica is promoted, and has lost " + lost.toMillis() + " ms");

        drawUntilAWorkerIdIsClaimed(startedAfter);
        retireSurplus();
        return lost;
    }

    private void drawUntilAWorkerIdIsClaimed(List<Service> newcomers) throws InterruptedException {
        connected.forEach(Service::awaitServing);
        connected.forEach(service -> service.order(Order.CALM));
        Patience.await(
                "a new service to claim a worker ID", () -> newcomers.stream().anyMatch(Service::holdsLease));
        Thread.sleep(SIDE_BY_SIDE.toMillis());
        findings.tell("rows on the new primary: " + Rows.of(onPrimary()));
    }

    private void meet(Fate fate, Service service) {
        findings.tell(service + " " + fate + (service.holdsLease() ? " with" : " without") + " a lease");
        if (fate == Fate.DIES) {
            connected.remove(service);
            service.kill();
        } else if (fate == Fate.IS_CUT_OFF) {
            connected.remove(service);
            cutOff.add(service);
            service.cutOff();
        }
    }

    /** Frees worker IDs for the services that start in the next lost time. */
    private void retireSurplus() {
        cutOff.forEach(Service::kill);
        cutOff.clear();
        while (connected.size() > SERVICES_PER_PHASE) {
            connected.remove(random.nextInt(connected.size())).shutDown();
        }
    }

    /** Every grant of the rare key since the start has been lost, so this one has to clear them all. */
    private void finish() throws IOException {
        Service last = services.launch("at the end", onPrimary());
        connected.add(last);
        last.drawRare();
        connected.forEach(Service::shutDown);
    }

    private List<Service> launch(String role) throws IOException {
        List<Service> started = new ArrayList<>();
        for (int i = 0; i < SERVICES_PER_PHASE; i++) {
            started.add(services.launch(role, onPrimary()));
        }
        connected.addAll(started);
        return started;
    }

    private TestDatabase onPrimary() {
        return pair.primary().sameAs(database);
    }

    private Fate anyFate() {
        return Fate.values()[random.nextInt(Fate.values().length)];
    }

    private void sleepUpTo(Duration longest) throws InterruptedException {
        Thread.sleep(random.nextLong(longest.toMillis()));
    }
}
