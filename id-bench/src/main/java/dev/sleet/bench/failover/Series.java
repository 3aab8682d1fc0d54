package dev.sleet.bench.failover;

import dev.sleet.bench.Login;
import dev.sleet.testkit.Patience;
import dev.sleet.testkit.TestDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * Losses of one kind on one Sleet database, one after another. Nobody acts as Sleet's operator: the run only brings a
 * server back and moves the database's address.
 */
final class Series {
    /** How many services run between two losses. One more starts in each lost time, and one after it. */
    private static final int STANDING_SERVICES = 2;

    private static final Duration LONGEST_EXTRA_LAG = Duration.ofSeconds(3);

    /** How long a new holder of a worker ID draws beside the services that were cut off. */
    private static final Duration SIDE_BY_SIDE = Duration.ofSeconds(2);

    private final Plan plan;
    private final Topology topology;
    private final TestDatabase database;
    private final Services services;
    private final Findings findings;
    private final RandomGenerator random;
    private final List<Service> connected = new ArrayList<>();
    private final List<Service> cutOff = new ArrayList<>();

    record Plan(Product product, Loss loss, int losses, boolean isGuarded) {}

    /**
     * What one loss cost.
     *
     * @param lostTime the span of the commits that were lost
     * @param coldKeyWait from when the database took writes again until a running service had a value of a key that it
     *     had not loaded before
     */
    record Outcome(Duration lostTime, Duration coldKeyWait) {}

    /** What becomes of a service when the commits are lost. */
    private enum Fate {
        RECONNECTS,
        DIES,
        IS_CUT_OFF
    }

    private Series(Plan plan, Topology topology, Services services, Findings findings, RandomGenerator random) {
        this.plan = plan;
        this.topology = topology;
        this.database = topology.primary().createDatabase();
        this.services = services;
        this.findings = findings;
        this.random = random;
    }

    static void run(Plan plan, RandomGenerator random, Findings findings, Consumer<Outcome> outcomes)
            throws InterruptedException {
        try (Topology topology = plan.loss().start(plan.product());
                Services services = new Services(findings)) {
            Series series = new Series(plan, topology, services, findings, random);
            series.start();
            for (int round = 1; round <= plan.losses(); round++) {
                outcomes.accept(series.loseCommits(round));
            }
            series.finish();
        }
    }

    private void start() {
        Login.migrated(database);
        database.execute("CREATE TABLE mark (loss INTEGER PRIMARY KEY)");
        if (!plan.isGuarded()) {
            GuardRow.switchOff(database);
        }
        Services.prepare(database);
        for (int i = 0; i < STANDING_SERVICES; i++) {
            launch("from the start");
        }
        connected.forEach(Service::awaitServing);
        connected.get(0).draw(Source.RARE, 0);
    }

    private Outcome loseCommits(int round) throws InterruptedException {
        long generation = GuardRow.generation(onPrimary());
        topology.beginLostTime(onPrimary());
        long lostFromNanos = System.nanoTime();
        onPrimary().execute("INSERT INTO mark VALUES (?)", round);
        Service witness = drawInLostTime(round);

        findings.tell("rows before loss " + round + ": " + Rows.of(onPrimary()));
        Service survivor = connected.get(0);
        if (!plan.loss().needsSurvivors(plan.product())) {
            // The witness keeps grants that the database has forgotten, and never reports them.
            meet(Fate.IS_CUT_OFF, witness);
            meet(Fate.values()[random.nextInt(Fate.values().length)], connected.get(1));
        }
        Duration lostTime = since(lostFromNanos);
        topology.goBack();
        long backAtNanos = System.nanoTime();
        connected.forEach(service -> service.turnTo(topology.primary()));
        findings.tell("loss " + round + ": the database is back");
        // Commits are lost from the end, and each grant of the lost time came after the mark.
        if (onPrimary().queryLong("SELECT COUNT(*) FROM mark WHERE loss = ?", round) != 0) {
            findings.breach("loss " + round + " lost no commit");
        }

        // The newcomer races the survivors' reports.
        CompletableFuture<Service> starting = CompletableFuture.supplyAsync(
                () -> services.launch("after loss " + round, onPrimary()), task -> new Thread(task).start());
        survivor.draw(Source.NEW_KEY, round);
        Duration coldKeyWait = since(backAtNanos);
        Service newcomer = starting.join();
        connected.add(newcomer);
        drawAfterTheLoss(newcomer, round);
        if (plan.isGuarded() && GuardRow.generation(onPrimary()) <= generation) {
            findings.breach("loss " + round + " was not fenced");
        }
        retireSurplus();
        return new Outcome(lostTime, coldKeyWait);
    }

    /** Returns the witness: a service whose lease and segments were all granted in the lost time. */
    private Service drawInLostTime(int round) throws InterruptedException {
        connected.forEach(Service::surge);
        Service witness = launch("in lost time " + round);
        witness.awaitServing();
        witness.draw(Source.RARE, 0);
        witness.draw(Source.NEW_KEY, round);
        witness.draw(Source.NEW_NUMBER, round);
        Patience.await(witness + " to claim a worker ID", witness::holdsLease);
        Thread.sleep(random.nextLong(LONGEST_EXTRA_LAG.toMillis()));
        return witness;
    }

    private void drawAfterTheLoss(Service newcomer, int round) throws InterruptedException {
        newcomer.draw(Source.NEW_KEY, round);
        newcomer.draw(Source.NEW_NUMBER, round);
        connected.forEach(Service::awaitServing);
        connected.forEach(Service::calm);
        Patience.await(newcomer + " to claim a worker ID", newcomer::holdsLease);
        Thread.sleep(SIDE_BY_SIDE.toMillis());
        findings.tell("rows after loss " + round + ": " + Rows.of(onPrimary()));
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
        while (connected.size() > STANDING_SERVICES) {
            connected.remove(random.nextInt(connected.size())).close();
        }
    }

    /** Every grant of the rare key since the start has been lost, so this one has to clear them all. */
    private void finish() {
        launch("at the end").draw(Source.RARE, 0);
        connected.forEach(Service::close);
    }

    private Service launch(String role) {
        Service service = services.launch(role, onPrimary());
        connected.add(service);
        return service;
    }

    private TestDatabase onPrimary() {
        return topology.primary().sameAs(database);
    }

    private static Duration since(long nanos) {
        return Duration.ofNanos(System.nanoTime() - nanos);
    }
}
