package dev.sleet.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.sleet.admin.Figures;
import dev.sleet.cli.Run;
import dev.sleet.core.IdLayout;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.SteppedClock;
import dev.sleet.testkit.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CommandsTest {
    @ParameterizedTest
    @EnumSource
    void everyCommandRunsOnEveryDatabase(Engine engine) {
        try (TestDatabase db = Run.migrated(engine)) {
            Run.on(db, "migrate").succeeded();
            Run.on(db, "key", "create", " Order ", "--start", "5,000").succeeded();
            assertThat(Run.on(db, "next", "--key", "order", "--count", "3").ids())
                    .containsExactly(5_000L, 5_001L, 5_002L);

            Run.on(db, "key", "set", "order", "--prefetch-at", "20%", "--max-value", "1_000_000_000")
                    .succeeded();
            assertThat(Run.on(db, "key", "list").out())
                    .containsPattern("order +5,003 +999,994,998 +1,000,000,000 .* 20%");

            List<Long> ids = Run.on(db, "next", "--count", "10,001", "--layout", "twitter")
                    .ids();
            assertThat(ids).hasSize(10_001).isSorted();
            assertThat(Run.on(db, "decode", "" + ids.get(0)).succeeded().out())
                    .contains(
                            Figures.instant(IdLayout.TWITTER.decode(ids.get(0)).time()))
                    .contains(":" + ProcessHandle.current().pid());
            assertThat(Run.on(db, "status").succeeded().out()).contains("layout twitter", "0 of 992", "order");

            Run.on(db, "tune", "order", "--rate", "10", "--survive", "10 min", "--apply")
                    .succeeded();
            assertThat(db.queryLong("SELECT min_step FROM id_segment WHERE name = 'order'"))
                    .isBetween(6_667L, 7_500L);

            Run.on(db, "advance", "--margin", "1,000", "--yes").succeeded();
            assertThat(Run.on(db, "next", "--key", "order").ids()).containsExactly(6_003L);
            assertThat(Run.on(db, "status", "--check").code()).isEqualTo(ExitCode.PROBLEM_FOUND);
        }
    }

    @Test
    void nextCreatesNoDefaultNamespaceBesideAServices() {
        try (TestDatabase db = Run.migrated(Engine.SQLITE)) {
            Run.on(db, Run.words("next --namespace shop --layout default")).succeeded();
            Run.on(db, "next").failed(ExitCode.NEEDS_CHANGE, "It has: shop", "--namespace");
            assertThat(db.queryLong("SELECT COUNT(*) FROM id_namespace")).isOne();
        }
    }

    @Test
    void nextLeasesOnlyTheGivenWorkersAndIgnoresTheDemosNamespace() {
        try (TestDatabase db = Run.migrated(Engine.SQLITE)) {
            Run.on(db, Run.words("next --layout default --namespace", GeneratorOptions.DEMO_NAMESPACE))
                    .succeeded();
            long id = Run.on(db, "next", "--worker-ids", "700-700").ids().get(0);
            assertThat(IdLayout.DEFAULT.decode(id).worker()).isEqualTo(700);
            Run.on(db, "next", "--worker-ids", "many").failed(ExitCode.BAD_INPUT, "FIRST-LAST");
        }
    }

    @Test
    void statusShowsALiveWorkerWithItsHolderSkewAndLease() {
        SteppedClock clock = new SteppedClock();
        clock.step(Duration.ofHours(1));
        try (TestDatabase db = Run.migrated(Engine.MYSQL);
                IdDatabase database = IdDatabase.connect(db.url(), db.user(), db.password());
                HybridIdGenerator ids =
                        HybridIdGenerator.builder(database).clock(clock).build()) {
            ids.nextId();
            JsonObject status =
                    Run.on(db, "status", "--json").succeeded().json().getAsJsonObject();
            JsonObject namespace = status.getAsJsonArray("namespaces").get(0).getAsJsonObject();
            JsonObject worker = namespace.getAsJsonArray("workers").get(0).getAsJsonObject();

            assertThat(worker.get("worker").getAsInt())
                    .isEqualTo(ids.status().worker().orElseThrow());
            assertThat(worker.get("holder").getAsString())
                    .endsWith(":" + ProcessHandle.current().pid());
            assertThat(worker.get("skew").getAsDouble()).isBetween(3_590.0, 3_610.0);
            assertThat(worker.get("leaseLeft").getAsDouble()).isBetween(500.0, 610.0);
            assertThat(status.get("warnings").toString()).contains("the clock of", "the database's");
        }
    }

    @Test
    void statusDoesNotWarnOfASettingThatSleetOverrides() {
        try (TestDatabase db = Run.migrated(Engine.SQLITE)) {
            assertThat(Run.on(db, "status", "--check").succeeded().out()).contains("No warnings");
        }
        try (TestDatabase db = Run.migrated(Engine.POSTGRESQL)) {
            db.execute("ALTER DATABASE " + db.name() + " SET synchronous_commit = off");

            assertThat(Run.on(db, "status", "--check").succeeded().out()).contains("No warnings");
        }
    }

    @Test
    void statusWarnsOfAPushedLaneAndAFullKeyAndEscapesHolders() {
        try (TestDatabase db = Run.migrated(Engine.SQLITE)) {
            Run.on(db, "next").succeeded();
            Run.on(db, "key", "create", "order", "--start", "95", "--max-value", "100")
                    .succeeded();
            long inTwoDays = System.currentTimeMillis() + Duration.ofHours(49).toMillis();
            db.execute(
                    "UPDATE id_segment SET next_value = ? WHERE name = '@default'",
                    (inTwoDays - IdLayout.DEFAULT.epoch().toEpochMilli()) << 17);
            db.execute("UPDATE id_worker SET token = 't', holder = ?, reserved_until = ?", "a\u001b[2J", inTwoDays);

            assertThat(Run.on(db, "status").succeeded().out())
                    .contains("the lane is 2 d", "order is nearly used up: 6 values", "a\\u001b[2J")
                    .doesNotContain("\u001b");
        }
    }

    @Test
    void decodeNamesNoHolderOutsideTheLease() {
        try (TestDatabase db = Run.migrated(Engine.SQLITE)) {
            long id = Run.on(db, "next").ids().get(0);
            long hour = 3_600_000L << 22;

            assertThat(Run.on(db, "decode", "" + (id - hour), "" + id, "" + (id + hour))
                            .out()
                            .lines()
                            .skip(1))
                    .map(line -> line.endsWith(" -"))
                    .containsExactly(true, false, true);
            Run.on(db, "decode", "--url", db.url(), "--layout", "twitter", "" + id)
                    .failed(ExitCode.NEEDS_CHANGE, "has the layout default");
        }
    }

    @Test
    void decodeKnowsTheNamespaceAndHolderOfANextThatIsSlowerToStart() {
        try (TestDatabase db = Run.migrated(Engine.SQLITE)) {
            InputStream slowNext = new ProxyInputStream((InputStream) null) {
                @Override
                protected void beforeRead(int length) {
                    if (in == null) {
                        in = new ByteArrayInputStream(Run.on(db, "next").out().getBytes(UTF_8));
                    }
                }
            };

            assertThat(Run.with(Run.environmentOf(db), slowNext, "decode")
                            .succeeded()
                            .out())
                    .contains(":" + ProcessHandle.current().pid());
        }
    }

    @Test
    void aTypoStartsNoKeyAndNoNamespace() {
        try (TestDatabase db = Run.migrated(Engine.SQLITE)) {
            Run.on(db, "next", "--key", "ordre").failed(ExitCode.NEEDS_CHANGE, "no key ordre");
            Run.on(db, "key", "set", "ordre", "--min-step", "5").failed(ExitCode.NEEDS_CHANGE, "no key ordre");
            Run.on(db, "next", "--namespace", "defualt").failed(ExitCode.NEEDS_CHANGE, "no namespace defualt");
            Run.on(db, "decode", "262163680566068308").failed(ExitCode.NEEDS_CHANGE, "no namespace default");
            Run.on(db, "key", "create", "@default").failed(ExitCode.BAD_INPUT, "ASCII letters");

            assertThat(db.queryLong("SELECT COUNT(*) FROM id_segment")).isZero();
        }
    }

    @Test
    void nextPrintsAKeyWithNoGapUpToItsMaximum() {
        try (TestDatabase db = Run.migrated(Engine.SQLITE)) {
            Run.on(db, "key", "create", "order", "--min-step", "1M", "--max-value", "100,003")
                    .succeeded();

            assertThat(Run.on(db, "next", "--key", "order", "--count", "100,001")
                            .ids())
                    .isEqualTo(LongStream.rangeClosed(1, 100_001).boxed().toList());
            Run last = Run.on(db, "next", "--key", "order", "--count", "5", "--json")
                    .failed(ExitCode.NEEDS_CHANGE, "max_value");
            assertThat(last.json().toString()).isEqualTo("[\"100002\",\"100003\"]");
        }
    }

    @Test
    void creatingAKeyAgainChangesNothingAndTellsIfItDiffers() {
        try (TestDatabase db = Run.migrated(Engine.SQLITE)) {
            String created = Run.on(db, "key", "create", "order", "--start", "50")
                    .succeeded()
                    .out();

            Run.on(db, "key", "create", "order", "--start", "50").succeeded();
            Run.on(db, "key", "create", "order", "--start", "80").failed(ExitCode.PROBLEM_FOUND, "--margin 30");
            Run.on(db, "key", "create", "order", "--min-step", "5").failed(ExitCode.PROBLEM_FOUND, "key set");
            assertThat(Run.on(db, "key", "list").out()).isEqualTo(created);
        }
    }

    @Test
    void settingAKeyKeepsItsOtherOverridesAndRefusesConflicts() {
        try (TestDatabase db = Run.migrated(Engine.SQLITE)) {
            Run.on(db, "key", "create", "a", "--start", "50", "--max-step", "10", "--segment-lifetime", "PT1M")
                    .succeeded();

            Run.on(db, "key", "set", "a", "--min-step", "11").failed(ExitCode.BAD_INPUT, "above maxStep=10");
            Run.on(db, "key", "set", "a", "--max-value", "48").failed(ExitCode.BAD_INPUT, "49 or more");
            Run.on(db, "key", "set", "a", "--unset", "next").failed(ExitCode.BAD_INPUT, "not one of");
            JsonObject key = Run.on(db, "key", "set", "a", "--min-step", "11", "--unset", "max_step", "--json")
                    .succeeded()
                    .json()
                    .getAsJsonObject();

            assertThat(key.get("minStep").getAsLong()).isEqualTo(11);
            assertThat(key.get("maxStep").isJsonNull()).isTrue();
            assertThat(db.queryLong("SELECT lifetime_ms FROM id_segment WHERE max_step IS NULL"))
                    .isEqualTo(60_000);
        }
    }
}
