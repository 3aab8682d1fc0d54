package dev.sleet.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.IdLayout;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.ManualTime;
import dev.sleet.segment.NumberGenerator;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.platform.commons.support.ReflectionSupport;
import org.springframework.test.util.ReflectionTestUtils;

/** Runs the recipes for shards, imports and series from the text of their page. */
@SuppressWarnings("NullAway.Init")
class IdRecipesTest {
    private static final Path PAGE = Path.of("../docs/recipes.md");
    private static final Instant NOW = Instant.parse("2026-12-29T12:00:00Z");

    private static URLClassLoader loader;
    private static Object recipes;

    private final ManualTime time = ManualTime.startingAt(NOW);
    private final IdDatabase db = IdDatabase.inMemory(time);

    @BeforeAll
    static void compile(@TempDir Path classes) throws Exception {
        String methods = block("java", "nextOrderId") + block("java", "importedId") + block("java", "carryOn");
        Snippet snippet = new Snippet("recipes", methods, false);
        List<String> options = List.of("-proc:none", "-d", classes.toString());
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .getTask(null, null, null, options, null, List.of(snippet))
                        .call())
                .isTrue();
        loader = new URLClassLoader(new URL[] {classes.toUri().toURL()});
        recipes = ReflectionSupport.newInstance(loader.loadClass(snippet.className + "$Body"));
    }

    @AfterAll
    static void closeLoader() throws IOException {
        loader.close();
    }

    @AfterEach
    void close() {
        db.close();
    }

    @Test
    void anIdCarriesItsShardAndRisesUntil2093() {
        for (Instant start : List.of(NOW, Instant.parse("2093-01-01T00:00:00Z"))) {
            try (IdDatabase then = IdDatabase.inMemory(ManualTime.startingAt(start))) {
                HybridIdGenerator ids = (HybridIdGenerator) call("openOrderIds", then);
                long last = 0;
                for (long customer = -2_000; customer < 2_000; customer++) {
                    long id = (long) call("nextOrderId", ids, customer);
                    assertThat(id).isGreaterThan(last);
                    assertThat(id % 16).isEqualTo(Math.floorMod(customer, 16));
                    last = id;
                }
                assertThat(ids.layout().decode(last >> 4).time()).isBetween(start, start.plusSeconds(1));
                assertThat(ids.layout().maxWorkerId()).isEqualTo(247);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void importedRowsSortByTheirTimeOnWorkersThatNoProcessLeases(Engine engine) throws Exception {
        long[] times = {Instant.parse("2015-06-01T00:00:00Z").toEpochMilli(), NOW.toEpochMilli() - 1, NOW.toEpochMilli()
        };
        Random random = new Random(21);
        List<String> rows = new ArrayList<>();
        for (int id = 0; id < 15_000; id++) {
            rows.add("(" + id + ", " + times[random.nextInt(times.length)] + ")");
        }
        TreeMap<Long, Long> createdById = new TreeMap<>();

        try (TestDatabase old = engine.create()) {
            old.execute("CREATE TABLE old_order (id BIGINT, created_ms BIGINT)");
            old.execute("INSERT INTO old_order VALUES " + String.join(", ", rows));
            try (Connection connection = old.connect();
                    Statement statement = connection.createStatement();
                    ResultSet row = statement.executeQuery(block("sql", "old_order"))) {
                while (row.next()) {
                    long created = row.getLong("created_ms");
                    createdById.put((long) call("importedId", created, row.getLong("place")), created);
                }
            }
        }

        assertThat(List.copyOf(createdById.values())).hasSize(rows.size()).isSorted();
        assertThat(createdById.keySet())
                .allMatch(id -> IdLayout.TWITTER.decode(id).worker() >= 960
                        && !IdLayout.TWITTER.decode(id).fromSegment());
    }

    @Test
    void noLiveProcessTakesAWorkerOfTheImport() {
        for (int process = 0; process < 965; process++) {
            HybridIdGenerator live = (HybridIdGenerator) call("openLiveIds", db);
            int worker = live.layout().decode(live.nextId()).worker();
            assertThat(worker < 960 || worker > 991).as("worker %s", worker).isTrue();
        }
    }

    @Test
    void aRowThatDoesNotFitIsRefused() {
        assertThatThrownBy(() -> call("importedId", NOW.toEpochMilli(), 32 * 4_096L))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> call("importedId", 0L, 0L)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aSeriesCarriesOnAndTheNextPeriodStartsAtOne() {
        NumberGenerator orders = (NumberGenerator)
                call("carryOn", db, SegmentAllocator.builder(db).build());
        NumberGenerator restarted = (NumberGenerator)
                call("carryOn", db, SegmentAllocator.builder(db).build());

        assertThat(orders.next()).isEqualTo("ORD2026-004712");
        assertThat(restarted.next()).isGreaterThan("ORD2026-004712");
        time.advance(Duration.ofDays(3));
        assertThat(List.of(orders.next(), restarted.next())).contains("ORD2027-000001");
    }

    private static Object call(String method, Object... arguments) {
        return Objects.requireNonNull(ReflectionTestUtils.<Object>invokeMethod(recipes, method, arguments));
    }

    private static String block(String language, String containing) throws IOException {
        return Block.in(PAGE, language).stream()
                .map(Block::code)
                .filter(code -> code.contains(containing))
                .findFirst()
                .orElseThrow();
    }
}
