package dev.sleet.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonObject;
import dev.sleet.cli.Run;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.segment.internal.keys.Tuning;
import dev.sleet.segment.internal.runtime.Backend;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import dev.sleet.segment.internal.store.Overrides;
import dev.sleet.segment.internal.store.jdbc.JdbcStore;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import dev.sleet.testkit.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TuneTest {
    private static final int RATE = 5_000;
    private static final int OUTAGE_SECONDS = 600;
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Duration GRANT = Duration.ofMillis(5);

    /** While the database is down, only the count of IDs matters, so the outage's demand is drawn without pauses. */
    @Test
    void appliedAdviceSurvivesItsOutageFromTheWorstMoment() {
        try (TestDatabase db = withKey(Engine.MYSQL);
                Relay relay = db.relay();
                IdDatabase database = IdDatabase.connect(db.urlThrough(relay), db.user(), db.password());
                SegmentAllocator untuned = SegmentAllocator.builder(database)
                        .callTimeout(Duration.ofMillis(10))
                        .build();
                SegmentAllocator tuned = SegmentAllocator.builder(database).build()) {
            untuned.createKey("control", 1);
            untuned.warm("control");
            JsonObject proposed = tune(db, "--apply").getAsJsonObject("proposed");
            tuned.warm("order");
            IdGenerator ids = tuned.generator("order");
            ids.nextIds((int) (proposed.get("minStep").getAsLong()
                            * proposed.get("prefetchAt").getAsDouble())
                    - 1);

            relay.refuse();
            double promised = proposed.get("outageSurvived").getAsDouble();
            assertThat(promised).isGreaterThanOrEqualTo(OUTAGE_SECONDS);
            for (int second = 1; second <= promised; second++) {
                ids.nextIds(RATE);
            }

            assertThat(tuned.status().failedCalls()).isZero();
            assertThat(buffered(tuned)).as("the promise is tight").isLessThan(3 * RATE);
            assertThatThrownBy(() -> untuned.generator("control").nextIds(IdGenerator.MAX_BATCH / 2))
                    .isInstanceOf(UnavailableException.class);
            relay.restore();
            await().atMost(PATIENCE)
                    .ignoreExceptions()
                    .until(() -> ids.nextId() > 0 && buffered(tuned) > RATE * OUTAGE_SECONDS);
        }
    }

    @Test
    void aRunningProcessTopsUpAQuietKeyWithinThirtySeconds() {
        VirtualTimeline timers = new VirtualTimeline(Instant.EPOCH, 0);
        try (TestDatabase db = withKey(Engine.MYSQL);
                Backend database = new Backend(
                        JdbcStore.connect(db.url(), db.user(), db.password(), 3), Timeline.system(), timers);
                SegmentAllocator running = SegmentAllocator.builder(database).build()) {
            running.warm("order");
            tune(db, "--apply");
            assertThat(buffered(running)).isEqualTo(1_000);

            timers.advance(Duration.ofSeconds(30).toNanos());

            await().atMost(PATIENCE).until(() -> buffered(running) >= RATE * OUTAGE_SECONDS);
        }
    }

    @Test
    void measuresTheRealLatencyAndChangesNothing() {
        try (TestDatabase db = withKey(Engine.MYSQL);
                Relay relay = db.relay()) {
            Run.on(db, "key", "set", "order", "--prefetch-at", "50%", "--max-step", "2000")
                    .succeeded();
            String before = Run.on(db, "key", "list", "--json").out();
            relay.delay(Duration.ofMillis(6));

            JsonObject report = tune(db, "--url", db.urlThrough(relay));

            assertThat(report.getAsJsonObject("latency").get("median").getAsDouble())
                    .isGreaterThan(3 * 0.006);
            assertThat(report.getAsJsonObject("today").get("grantsPerMinute").getAsDouble())
                    .isPositive();
            assertThat(report.getAsJsonObject("today").get("step").getAsLong()).isEqualTo(2_000);
            assertThat(Run.on(db, "key", "list", "--json").out()).isEqualTo(before);
        }
    }

    @Test
    void appliesNothingThatWouldUseUpTheKey() {
        try (TestDatabase db = withKey(Engine.SQLITE)) {
            Run.on(db, "key", "set", "order", "--max-value", "1M").succeeded();

            Run run = Run.on(db, "tune", "order", "--rate", "5000", "--survive", "10m", "--apply");

            assertThat(run.code()).isEqualTo(ExitCode.PROBLEM_FOUND);
            assertThat(run.out()).contains("today", "proposed", "1,000,000 IDs left", "Nothing was changed");
            assertThat(db.queryLong("SELECT COUNT(min_step) FROM id_segment")).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "0.001, PT1S,",
        "0.05, PT24H,",
        "3, PT10M,",
        "200, PT30S,",
        "50000, PT1H,",
        "10000000, PT24H,",
        "1000, PT1M, PT5M",
        "0.001, PT1M, PT1S",
        "200, PT10M, PT30S",
        "1000000, PT2H, PT1H"
    })
    void adviceHoldsInSimulationAtEveryScale(double rate, Duration outage, Duration runsFor) {
        Workload load = new Workload(rate, outage, runsFor);
        Advice advice = Advice.of(load, new Latency(GRANT, GRANT));

        Simulation.Outcome outcome = Simulation.run(Tuning.DEFAULT.with(advice.onTopOf(Overrides.NONE)), load, GRANT);

        assertThat(outcome.survives(outage)).as("%s", outcome).isTrue();
        assertThat(outcome.stalls()).isZero();
    }

    @Test
    void theSimulationAgreesWithArithmeticOnAFixedStep() {
        Simulation.Outcome outcome =
                Simulation.run(fixed(60_000, 0.25), new Workload(1_000, PATIENCE, null), Duration.ofSeconds(1));

        assertThat(outcome.grantsPerMinute()).isCloseTo(1, withinPercentage(1));
        assertThat(outcome.outageSurvived()).isCloseTo(Duration.ofSeconds(44), Duration.ofMillis(200));
        assertThat(outcome.idsLostPerRestart()).isCloseTo(104_000, withinPercentage(1));
        assertThat(outcome.stalls()).isZero();
    }

    @Test
    void theSimulationShowsStallsWhenAGrantOutlastsTheBuffer() {
        Simulation.Outcome outcome = Simulation.run(fixed(100, 0.9), new Workload(10_000, PATIENCE, null), GRANT);

        assertThat(outcome.stalls()).isGreaterThanOrEqualTo(Simulation.SEGMENTS - 1);
        assertThat(outcome.outageSurvived()).isZero();
    }

    @Test
    void aJobLoadsOneSegmentAndWastesLittleOfIt() {
        Workload job = new Workload(200, Duration.ofMinutes(10), Duration.ofSeconds(30));
        Advice advice = Advice.of(job, new Latency(GRANT, GRANT));

        Simulation.Outcome outcome = Simulation.run(Tuning.DEFAULT.with(advice.onTopOf(Overrides.NONE)), job, GRANT);

        assertThat(outcome.idsLostPerRestart())
                .isEqualTo(advice.minStep() - 6_000)
                .isLessThan(1_000);
    }

    private static Tuning fixed(long step, double prefetchAt) {
        return new Tuning(step, step, prefetchAt, Duration.ofMinutes(10));
    }

    private static TestDatabase withKey(Engine engine) {
        TestDatabase db = Run.migrated(engine);
        Run.on(db, "key", "create", "order").succeeded();
        return db;
    }

    private static JsonObject tune(TestDatabase db, String... more) {
        return Run.on(db, Run.words("tune order --json --rate " + RATE + " --survive " + OUTAGE_SECONDS + "s", more))
                .succeeded()
                .json()
                .getAsJsonObject();
    }

    private static long buffered(SegmentAllocator allocator) {
        return allocator.status().keys().get(0).idsBuffered();
    }
}
