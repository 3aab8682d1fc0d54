package dev.sleet.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sleet.cli.Run;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.IdLayout;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(ExecutionMode.CONCURRENT)
class AdvanceTest {
    private static final List<String> TABLES = List.of("id_namespace", "id_worker", "id_segment", "leaf_alloc");
    private static final String LANE_COUNTER = "SELECT next_value FROM id_segment WHERE name = '@default'";
    private static final String LEAF_ALLOC =
            "CREATE TABLE leaf_alloc (biz_tag VARCHAR(128) PRIMARY KEY, max_id BIGINT NOT NULL, step INT NOT NULL)";

    /** Near the edge of the allowed skew, and stopped, so that two owners of one range are sure to meet. */
    private final InstantSource clock = InstantSource.fixed(Instant.now().plus(Duration.ofMinutes(59)));

    private final TestDatabase db = Run.migrated(Engine.MYSQL);
    private final List<IdDatabase> opened = new ArrayList<>();

    @AfterEach
    void close() {
        opened.forEach(IdDatabase::close);
        db.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRestoreUnderRunningProcessesRepeatsIdsUnlessAdvanced(boolean advanced) {
        Run.on(db, "configure", "--guard", "off").succeeded();
        db.execute(LEAF_ALLOC);
        db.execute("INSERT INTO leaf_alloc VALUES ('Bill', 1, 1000)");
        Run.on(db, "key", "create", "order").succeeded();
        generator(connect()).segmentsOnly(true).build().close();
        TABLES.forEach(table -> db.execute("CREATE TABLE dump_" + table + " AS SELECT * FROM " + table));

        Map<String, LongStream.Builder> issued = new HashMap<>();
        Map<String, IdGenerator> running = startProcess();
        draw(running, issued);
        long lostLaneEnd = db.queryLong(LANE_COUNTER);
        long lostLeaseEnd = db.queryLong("SELECT MAX(reserved_until) FROM id_worker");

        for (String table : TABLES) {
            db.execute("DELETE FROM " + table);
            db.execute("INSERT INTO " + table + " SELECT * FROM dump_" + table);
        }
        if (advanced) {
            Run.on(db, Run.words("advance --lost 1m --rate 5000 --processes 1 --max-clock-skew 1h --yes"))
                    .succeeded();
            assertThat(db.queryLong("SELECT held_until FROM id_namespace")).isGreaterThanOrEqualTo(lostLeaseEnd);
        }
        // A segment starts where its request's wait puts it, so two in the same stretch of the lane need not meet.
        assertThat(db.queryLong(LANE_COUNTER) >= lostLaneEnd).isEqualTo(advanced);
        Map<String, IdGenerator> fresh = startProcess();
        for (int round = 0; round < 3; round++) {
            draw(fresh, issued);
            draw(running, issued);
        }

        Map<String, Boolean> repeats = new TreeMap<>();
        issued.forEach(
                (source, ids) -> repeats.put(source, ids.build().distinct().count() < 7 * 5_000));
        assertThat(repeats).containsAllEntriesOf(Map.of("key", !advanced, "leaf", !advanced, "lease", !advanced));
        if (advanced) {
            assertThat(repeats).containsEntry("lane", false);
        }
    }

    @Test
    void endsALapsedLeaseThatMayHavePassedToAnotherButKeepsALiveOne() {
        IdDatabase database = connect();
        HybridIdGenerator live =
                HybridIdGenerator.builder(database).workerIds(1, 1).build();
        db.execute(
                "INSERT INTO id_worker (namespace, worker_id, token, holder, reserved_from, reserved_until, last_seen,"
                        + " skew_ms) VALUES ('default', 2, 'paused', 'old:1', 1, 2, 1, 0)");

        Run.on(db, "advance", "--yes").succeeded();

        assertThat(db.queryLong("SELECT SUM(worker_id) FROM id_worker WHERE token IS NOT NULL"))
                .isOne();
        assertThat(db.queryLong("SELECT reserved_until FROM id_worker WHERE worker_id = 2"))
                .isEqualTo(2);
        assertThat(live.layout().decode(live.nextId()).worker()).isOne();
    }

    @Test
    void workerIdsAreClaimedAgainAfterTheHoldAndAboveIt() {
        shortLeases().build().close();
        Run.on(db, "advance", "--yes", "--lease-horizon", "300ms", "--max-clock-skew", "1s")
                .succeeded();
        long heldUntil = db.queryLong("SELECT held_until FROM id_namespace");

        HybridIdGenerator ids = shortLeases().build();

        await().atMost(Duration.ofMinutes(1)).until(() -> ids.status().worker().isPresent());
        assertThat(db.queryLong("SELECT reserved_from FROM id_worker WHERE token IS NOT NULL"))
                .isGreaterThanOrEqualTo(heldUntil);
    }

    @Test
    void asksOnlyForTheFiguresThatAreMissing() {
        Run.on(db, "key", "create", "order#").succeeded();

        Run refused = Run.on(db, Run.words("advance --lost 2h --yes"));

        refused.failed(ExitCode.BAD_INPUT, "--rate");
        assertThat(refused.err()).doesNotContain("--lost");
    }

    @Test
    void isADryRunUnlessConfirmedAndConfirmsNoGuess() {
        Run.on(db, "next").succeeded();
        Run.on(db, "key", "create", "order").succeeded();

        assertThat(Run.on(db, "advance").succeeded().out()).contains("(assumed)", "dry run");
        assertThat(Run.on(db, Run.words("advance --lost 2h --rate 10 --processes 3"))
                        .succeeded()
                        .out())
                .contains("108,001", "72,000 + 3 x 2 x 6,000", "dry run")
                .doesNotContain("assumed");
        Run.on(db, "advance", "--yes").failed(ExitCode.BAD_INPUT, "--lost");
        Run.on(db, Run.words("advance --yes --lost 2h --rate 10")).failed(ExitCode.BAD_INPUT, "--processes");
        Run.on(db, "advance", "--yes", "--margin", "-5").failed(ExitCode.BAD_INPUT, "negative");

        assertThat(db.queryLong("SELECT SUM(next_value) FROM id_segment")).isOne();
        assertThat(db.queryLong("SELECT held_until FROM id_namespace")).isZero();
    }

    @Test
    void lowersNothingAndNeverOverflows() {
        Run.on(db, "next").succeeded();
        Run.on(db, "key", "create", "order", "--start", "9,000,000,000,000,000,000")
                .succeeded();
        long nextYear = Instant.now().plus(Duration.ofDays(365)).toEpochMilli();
        long lane = (nextYear - IdLayout.DEFAULT.epoch().toEpochMilli()) << 17;
        db.execute("UPDATE id_segment SET next_value = ? WHERE name = '@default'", lane);
        db.execute("UPDATE id_namespace SET held_until = ?", nextYear);

        Run run = Run.on(db, "advance", "--margin", "9,000,000,000,000,000,000", "--yes");

        assertThat(run.code()).isEqualTo(ExitCode.PROBLEM_FOUND);
        assertThat(run.out()).contains("already ahead", "past its maximum");
        assertThat(db.queryLong("SELECT next_value FROM id_segment WHERE name = 'order'"))
                .isEqualTo(Long.MAX_VALUE);
        assertThat(db.queryLong("SELECT next_value FROM id_segment WHERE name = '@default'"))
                .isGreaterThan(lane);
        assertThat(db.queryLong("SELECT held_until FROM id_namespace")).isEqualTo(nextYear);
    }

    @Test
    void raisesOnlyTheNamedKey() {
        Run.on(db, "next").succeeded();
        Run.on(db, "key", "create", "a").succeeded();
        Run.on(db, "key", "create", "b").succeeded();

        Run.on(db, Run.words("advance --key A --key typo --margin 7 --yes"))
                .failed(ExitCode.NEEDS_CHANGE, "no key typo");
        Run.on(db, Run.words("advance --key A --margin 7 --yes")).succeeded();

        assertThat(db.queryLong("SELECT SUM(next_value) FROM id_segment")).isEqualTo(8 + 1);
        assertThat(db.queryLong("SELECT held_until FROM id_namespace")).isZero();
    }

    @Test
    void raisesEveryRowOfADatabaseThatHasOnlyLeafAlloc() {
        try (TestDatabase leaf = Engine.MYSQL.create()) {
            Run.on(leaf, "advance").failed(ExitCode.NEEDS_CHANGE, "missing");
            leaf.execute(LEAF_ALLOC);
            leaf.execute("INSERT INTO leaf_alloc VALUES "
                    + String.join(
                            ",",
                            LongStream.range(0, 120)
                                    .mapToObj(i -> "('t" + i + "', 1, 10)")
                                    .toList()));

            assertThat(Run.on(leaf, "advance", "--margin", "9", "--yes")
                            .succeeded()
                            .out())
                    .contains("Left out: id_segment");
            assertThat(leaf.queryLong("SELECT COUNT(*) FROM leaf_alloc WHERE max_id = 10 AND step = 10"))
                    .isEqualTo(120);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"DROP TABLE id_schema", "UPDATE id_schema SET oldest_reader = 99"})
    void anUnusableIdSegmentFailsBeforeAnyWrite(String damage) {
        db.execute(LEAF_ALLOC);
        db.execute("INSERT INTO leaf_alloc VALUES ('Bill', 1, 1000)");
        db.execute(damage);

        Run.on(db, Run.words("advance --margin 7 --yes"))
                .failed(ExitCode.NEEDS_CHANGE, damage.startsWith("DROP") ? "id_schema" : "Upgrade Sleet");
        assertThat(db.queryLong("SELECT max_id FROM leaf_alloc")).isOne();
    }

    @Test
    void warnsOfAnUnreadableLeafAllocButNotOfAMissingOne() {
        assertThat(Run.on(db, "advance").succeeded().err()).doesNotContain("WARNING");
        db.execute("CREATE TABLE leaf_alloc (other INT)");
        assertThat(Run.on(db, "advance").succeeded().err()).contains("WARNING: leaf_alloc");
    }

    @Test
    void holdsForAsLongAsAStoredLeaseAndSaysWhatBecomesOfLostRows() {
        Run.on(db, "next").succeeded();
        db.execute("UPDATE id_worker SET token = 't', reserved_until = last_seen + 3600000");

        assertThat(Run.on(db, "advance", "--yes").succeeded().out()).contains("starts one allowance up");

        assertThat(db.queryLong("SELECT held_until FROM id_namespace"))
                .isGreaterThanOrEqualTo(db.queryLong("SELECT reserved_until FROM id_worker"));
    }

    @Test
    void trimsAKeyAndSaysWhenItsStepIsAGuess() {
        Run.on(db, "key", "create", "a").succeeded();
        assertThat(Run.on(db, "advance", "--key", "\uFEFFa", "--rate", "5")
                        .succeeded()
                        .out())
                .contains("give the step");
        assertThat(Run.on(db, "advance", "--step", "9").succeeded().out()).doesNotContain("give the step");
    }

    private HybridIdGenerator.Builder shortLeases() {
        return HybridIdGenerator.builder(connect())
                .leaseHorizon(Duration.ofSeconds(8))
                .maxClockSkew(Duration.ofSeconds(1))
                .renewEvery(Duration.ofMillis(200));
    }

    private Map<String, IdGenerator> startProcess() {
        IdDatabase database = connect();
        Duration patience = Duration.ofMinutes(1);
        return Map.of(
                "key",
                        SegmentAllocator.builder(database)
                                .callTimeout(patience)
                                .build()
                                .generator("order"),
                "leaf",
                        SegmentAllocator.builder(database)
                                .callTimeout(patience)
                                .leafAlloc(true)
                                .build()
                                .generator("Bill"),
                "lease", generator(database).workerIds(0, 0).build(),
                "lane", generator(database).segmentsOnly(true).build());
    }

    private HybridIdGenerator.Builder generator(IdDatabase database) {
        return HybridIdGenerator.builder(database)
                .clock(clock)
                .maxClockSkew(Duration.ofHours(1))
                .renewEvery(Duration.ofMinutes(5))
                .callTimeout(Duration.ofMinutes(1));
    }

    private static void draw(Map<String, IdGenerator> process, Map<String, LongStream.Builder> issued) {
        process.forEach((source, ids) -> LongStream.of(ids.nextIds(5_000))
                .forEach(issued.computeIfAbsent(source, unused -> LongStream.builder())));
    }

    private IdDatabase connect() {
        IdDatabase database = IdDatabase.connect(db.url(), db.user(), db.password());
        opened.add(database);
        return database;
    }
}
