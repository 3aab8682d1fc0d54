package dev.sleet.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sleet.core.SetupException;
import dev.sleet.core.UnknownKeyException;
import dev.sleet.segment.NumberGenerator;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.testkit.Engine;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KeysTest {
    @ParameterizedTest
    @EnumSource
    void pagesAndSearchesKeysWithANumberAsOneOfThem(Engine engine) {
        try (AdminFixture on = AdminFixture.on(engine)) {
            IdAdmin admin = on.admin();
            List.of("a_b", "axb", "@default", "order", "order#").forEach(name -> on.insertCounter(name, 1));
            on.insertCounter("order#20261224", 900);
            on.insertCounter("order#20261225", 40);

            KeyPage first = admin.keys("", null, 3);
            KeyPage second = admin.keys("", first.nextAfter(), 3);

            assertThat(first.keys()).extracting(Key::name).containsExactly("a_b", "axb", "order");
            assertThat(second.keys())
                    .extracting(Key::name, Key::period, Key::next)
                    .containsExactly(tuple("order#", "20261225", 40L));
            assertThat(second.nextAfter()).isNull();
            assertThat(admin.keys(" A_B ", null, 3).keys())
                    .extracting(Key::name)
                    .containsExactly("a_b");
            assertThat(Stream.of("", "order", "%", "\u8BA2\u5355", "\0").map(admin::countKeys))
                    .containsExactly(4L, 2L, 0L, 0L, 0L);
            assertThatThrownBy(() -> admin.keys("", null, IdAdmin.MAX_PAGE + 1)).hasMessageContaining("limit");
        }
    }

    @ParameterizedTest
    @EnumSource
    void theOverviewHasTheKeysThatAreNearlyUsedUpWithTheEmptiestFirst(Engine engine) {
        try (AdminFixture on = AdminFixture.on(engine)) {
            Map.of("enough", 900L, "low", 901L, "used", 1_001L, "number#", 1L).forEach(on::insertCounter);
            on.db().execute("UPDATE id_segment SET max_value = 1000");
            on.insertCounter("number#2020", 990);
            on.insertCounter("unbounded", Long.MAX_VALUE - 500);
            on.insertCounter("@default", Long.MAX_VALUE - 1);

            assertThat(on.admin().overview().lowKeys())
                    .extracting(Key::name, Key::headroom)
                    .containsExactly(
                            tuple("used", 0L), tuple("number#", 11L), tuple("low", 100L), tuple("unbounded", 500L));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aNumberShowsThePeriodThatItsZoneIsIn(Engine engine) {
        try (AdminFixture on = AdminFixture.on(engine)) {
            // Ten in the evening there, so the date cannot turn during the test.
            ZoneOffset zone = ZoneOffset.ofHours(
                    Math.floorMod(22 - LocalTime.now(ZoneOffset.UTC).getHour() + 12, 24) - 12);
            LocalDate today = LocalDate.now(zone);
            DateTimeFormatter digits = DateTimeFormatter.ofPattern("ddMMyyyy", Locale.ROOT);
            for (String key : List.of("busy", "idle")) {
                on.insertCounter(key + "#", 1);
                on.db()
                        .execute(
                                "INSERT INTO id_number VALUES (?, 1, 'A{date:ddMMyyyy}{n:4}', ?, '')",
                                key,
                                zone.getId());
                on.insertCounter(key + "#" + digits.format(today.minusDays(1)), 1_001);
            }
            on.insertCounter("busy#" + digits.format(today), 990);
            on.insertCounter("busy#" + digits.format(today.plusDays(1)), 11);
            on.db().execute("UPDATE id_segment SET max_value = 1000 WHERE name LIKE '%#'");

            assertThat(on.admin().allKeys())
                    .extracting(Key::name, Key::period, Key::next)
                    .containsExactly(
                            tuple("busy#", digits.format(today), 990L), tuple("idle#", digits.format(today), 1L));
            assertThat(on.admin().overview().warnings())
                    .filteredOn(warning -> warning.contains("used up"))
                    .singleElement()
                    .asString()
                    .contains("busy# is nearly used up");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aScrambledNumberIsUsedUpAtTheEndOfItsWidthAndAPlainOneIsNot(Engine engine) {
        try (AdminFixture on = AdminFixture.on(engine)) {
            List.of("plain#", "ticket#").forEach(name -> on.insertCounter(name, 1_000_000));
            on.db()
                    .execute(
                            "INSERT INTO id_number VALUES ('plain', 1, 'P{n:6}', 'Z', ''), ('ticket', 1, 'T{scrambled:6}', 'Z', 'f')");

            assertThat(on.admin().key("ticket"))
                    .extracting(Key::limit, Key::maxValue)
                    .containsExactly(999_999L, null);
            assertThat(on.admin().overview().warnings())
                    .filteredOn(warning -> warning.contains("used up"))
                    .singleElement()
                    .asString()
                    .contains("ticket# is used up", "Widen {scrambled}");
        }
    }

    @Test
    void listsMoreKeysThanOnePageHolds() {
        try (AdminFixture on = AdminFixture.on(Engine.SQLITE)) {
            on.db()
                    .execute("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1001)"
                            + " INSERT INTO id_segment (name, next_value) SELECT 'k' || i, i FROM n");

            assertThat(on.admin().allKeys()).hasSize(1_001).doesNotHaveDuplicates();
        }
    }

    @Test
    void refusesATwinAndNamesItWhereverTheKeyIsMissed() {
        try (AdminFixture on = AdminFixture.on(Engine.MYSQL)) {
            on.insertCounter("RefundNo", 900_000);

            assertThatThrownBy(() -> on.admin().createKey("refundno", 1, KeySettings.NONE))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("\"RefundNo\" at 900000");
            assertEveryUseFails(on.admin(), "RefundNo", "\"RefundNo\" at 900000");
            assertThat(on.db().queryLong("SELECT COUNT(*) FROM id_segment")).isOne();
        }
    }

    @Test
    void neverAdvisesOrAllowsStartingADeletedKeyAgain() {
        try (AdminFixture on = AdminFixture.on(Engine.SQLITE)) {
            on.admin().createKey("order", 5_000, KeySettings.NONE);
            on.db().execute("DELETE FROM id_segment");

            assertEveryUseFails(on.admin(), "order", "Put the row back at 1005000");
            assertThatThrownBy(() -> on.admin().createKey("order", 1, KeySettings.NONE))
                    .hasMessageContaining("would repeat IDs");
            assertThat(on.admin().createKey("order", 1_005_000, KeySettings.NONE))
                    .isTrue();
        }
    }

    @Test
    void aNumbersSettingsServeItsPeriodsAndCanComeBeforeItsFirstUse() {
        try (AdminFixture on = AdminFixture.on(Engine.SQLITE);
                SegmentAllocator segments = SegmentAllocator.builder(on.database())
                        .callTimeout(Duration.ofMinutes(1))
                        .build()) {
            on.admin().createKey("Order#", 1, KeySettings.NONE);
            on.admin().changeKey("order", settings -> settings.withMinStep(77L).withMaxStep(77L));

            NumberGenerator orders = segments.numbers("order", "{date:yyyy}-{n:6}", ZoneOffset.UTC);

            assertThat(orders.next()).endsWith("-000001");
            assertThat(on.admin().allKeys())
                    .extracting(Key::name, Key::minStep, Key::next)
                    .containsExactly(tuple("order#", 77L, 78L));
            assertThatThrownBy(() -> on.admin().changeKey("order", settings -> settings.withMaxValue(50L)))
                    .hasMessageContaining("77 or more");
            assertThatThrownBy(() -> on.admin().take("order", 1, value -> {})).hasMessageContaining("is a number");
        }
    }

    @Test
    void tunesANumberThroughItsSettings() {
        try (AdminFixture on = AdminFixture.on(Engine.SQLITE)) {
            on.insertCounter("order#", 1);
            on.insertCounter("order#20261225", 40);

            TuningReport report = on.admin().tune("order", new Workload(1, Duration.ofMinutes(10), null));

            assertThat(on.db().queryLong("SELECT min_step FROM id_segment WHERE name = 'order#'"))
                    .isEqualTo(report.proposed().minStep());
            assertThat(on.db().queryLong("SELECT COUNT(*) FROM id_ceiling")).isZero();
        }
    }

    @Test
    void takesOnlyItsRegionsValues() {
        try (AdminFixture on = AdminFixture.on(Engine.SQLITE)) {
            on.admin().configure(settings -> settings.withRegion(1, 4));
            on.admin().createKey("order", 10, KeySettings.NONE);
            List<Long> taken = new ArrayList<>();

            on.admin().take("order", 3, taken::add);

            assertThat(taken).containsExactly(13L, 17L, 21L);
        }
    }

    private static void assertEveryUseFails(IdAdmin admin, String key, String advice) {
        List<Runnable> uses = List.of(
                () -> admin.changeKey(key, UnaryOperator.identity()),
                () -> admin.take(key, 1, value -> {}),
                () -> admin.planTuning(key, new Workload(1, Duration.ofMinutes(1), null)),
                () -> admin.planAdvance(AdvanceRequest.EMPTY.withKeys(List.of(key))));
        assertThat(uses)
                .allSatisfy(use -> assertThatThrownBy(use::run)
                        .isInstanceOf(UnknownKeyException.class)
                        .hasMessageContaining(advice)
                        .hasMessageNotContaining("create"));
    }
}
