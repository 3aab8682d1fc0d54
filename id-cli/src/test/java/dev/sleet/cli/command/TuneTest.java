package dev.sleet.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonObject;
import dev.sleet.cli.Run;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import dev.sleet.segment.internal.store.jdbc.JdbcStore;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import dev.sleet.testkit.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class TuneTest {
    private static final int RATE = 5_000;
    private static final int OUTAGE_SECONDS = 600;
    private static final Duration PATIENCE = Duration.ofMinutes(1);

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
    void showsTheGapOfAFailoverAndRaisesTheHeadroomWithTheStep() {
        try (TestDatabase db = withKey(Engine.MYSQL)) {
            JsonObject gap = tune(db).getAsJsonObject("failoverGap");
            assertThat(gap.get("today").getAsLong())
                    .as("ten times the use in 20 minutes")
                    .isEqualTo(10L * RATE * 1_200);
            assertThat(db.queryLong("SELECT headroom FROM id_ceiling")).isEqualTo(1_000_000);

            JsonObject applied = tune(db, "--apply");

            assertThat(applied.getAsJsonObject("failoverGap").get("proposed").getAsLong())
                    .isEqualTo(100 * db.queryLong("SELECT min_step FROM id_segment"))
                    .isEqualTo(db.queryLong("SELECT ceiling_value - 1 FROM id_ceiling"));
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
