package dev.sleet.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.ClockException;
import dev.sleet.core.IdEvent;
import dev.sleet.core.RollbackPolicy;
import dev.sleet.core.UnknownKeyException;
import dev.sleet.hybrid.Cause;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.AllocatorStatus;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.ManualTime;
import dev.sleet.segment.SegmentAllocator;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SleetMetricsTest {
    private static final Pattern SELECTOR = Pattern.compile("(?<!:)(sleet_\\w+)(?:\\{(\\w+)=~?\"([^\"]+)\"})?");

    private final ManualTime time = ManualTime.startingAt(Instant.parse("2030-01-01T00:00:00Z"));
    private final IdDatabase db = IdDatabase.inMemory(time);
    private final MockClock registryClock = new MockClock();
    private final PrometheusMeterRegistry registry =
            new PrometheusMeterRegistry(PrometheusConfig.DEFAULT, new PrometheusRegistry(), registryClock);

    @AfterEach
    void close() {
        registry.close();
        db.close();
    }

    @Test
    void aRollbackShowsInModeCauseSwitchesSkewAndGrants() {
        HybridIdGenerator ids = HybridIdGenerator.builder(db).build();
        SleetMetrics.of(ids).bindTo(registry);
        SleetMetrics.of(db, "main").bindTo(registry);
        assertThat(sample("sleet_mode", "snowflake")).isOne();
        assertThat(sample("sleet_lease_left_seconds", "default")).isBetween(599.0, 601.0);
        assertThat(sample("sleet_reserve_left_ids", "default")).isBetween(245e6, 246e6);

        time.stepWallClock(Duration.ofHours(-1));
        time.advance(Duration.ofSeconds(15));

        assertThat(sample("sleet_mode", "snowflake")).isZero();
        assertThat(sample("sleet_mode", "segment")).isOne();
        assertThat(sample("sleet_cause", "clock_distrusted")).isOne();
        assertThat(sample("sleet_switches_total", "clock_distrusted")).isPositive();
        assertThat(sample("sleet_switches_total", "no_lease")).isZero();
        assertThat(sample("sleet_clock_skew_seconds", "default")).isBetween(-3601.0, -3599.0);
        assertThat(sample("sleet_lane_buffered_ids", "default")).isPositive();
        assertThat(sample("sleet_grants_seconds_count", "main")).isPositive();
        assertThat(sample("sleet_breaker", "closed")).isOne();
    }

    @Test
    void failedCallsAreCounted() {
        HybridIdGenerator ids = HybridIdGenerator.builder(db)
                .rollbackPolicy(RollbackPolicy.strict())
                .build();
        SegmentAllocator segments = SegmentAllocator.builder(db).build();
        SleetMetrics.of(ids).bindTo(registry);
        SleetMetrics.of(segments, "main", 5).bindTo(registry);

        time.stepWallClock(Duration.ofSeconds(-5));
        assertThatThrownBy(ids::nextId).isInstanceOf(ClockException.class);
        assertThatThrownBy(segments.generator("typo")::nextId).isInstanceOf(UnknownKeyException.class);
        registryClock.addSeconds(1);

        assertThat(sample("sleet_can_issue", "default")).isZero();
        assertThat(sample("sleet_calls_failed_total", "default")).isOne();
        assertThat(sample("sleet_key_calls_failed_total", "main")).isOne();
        assertThat(registry.scrape()).doesNotContain("typo");
    }

    @Test
    void everyEventCodeIsCountedFromZero() {
        SleetMetrics.of(db, "main").bindTo(registry);
        for (IdEvent.Code code : IdEvent.Code.values()) {
            assertThat(sample("sleet_events_total", code.name())).isZero();
        }

        HybridIdGenerator ids = HybridIdGenerator.builder(db).build();
        time.stepWallClock(Duration.ofSeconds(-5));
        ids.nextId();
        time.advance(Duration.ofSeconds(1));

        assertThat(sample("sleet_events_total", "CLOCK_ROLLBACK")).isOne();
        assertThat(sample("sleet_events_total", "LOST_WRITES")).isZero();
    }

    @Test
    void aFailoverRaisesTheGuardsGeneration() {
        HybridIdGenerator.builder(db).build().nextId();
        SleetMetrics.of(db, "main").bindTo(registry);
        double before = sample("sleet_guard_generation", "main");

        time.failOverDatabase(Duration.ZERO);
        time.advance(Duration.ofSeconds(15));

        assertThat(sample("sleet_guard_generation", "main")).isEqualTo(before + 1);
        assertThat(sample("sleet_guard", "active")).isOne();
        assertThat(sample("sleet_guard_uncovered_keys", "main")).isZero();
        assertThat(sample("sleet_events_total", "DATABASE_CHANGED")).isOne();
    }

    @Test
    void aQuietKeyShowsItsIdsInMemory() {
        SegmentAllocator segments = SegmentAllocator.builder(db).minStep(50_000).build();
        segments.createKey("sale", 1);
        segments.warm("sale");
        SleetMetrics.of(segments, "main", 5).bindTo(registry);

        assertThat(sample("sleet_key_buffered_ids", "sale")).isEqualTo(50_000);
    }

    @Test
    void oneScrapeSeesOneMoment() {
        HybridIdGenerator ids = HybridIdGenerator.builder(db).build();
        SleetMetrics.of(ids).bindTo(registry);
        // These are read in between Sleet's meters. Each breaks the clock or mends it, and so changes the mode.
        AtomicInteger reads = new AtomicInteger();
        for (char letter = 'a'; letter <= 'z'; letter++) {
            Supplier<Number> changeTheMode = () -> {
                time.stepWallClock(Duration.ofHours(reads.getAndIncrement() % 2 == 0 ? -1 : 1));
                time.advance(Duration.ofSeconds(70));
                return ids.nextId();
            };
            Gauge.builder("sleet." + letter, changeTheMode).register(registry);
        }

        for (int scrape = 0; scrape < 3; scrape++) {
            String text = registry.scrape();
            boolean snowflake = sample(text, "sleet_mode", "snowflake") == 1;
            assertThat(sample(text, "sleet_cause", "none") == 1).isEqualTo(snowflake);
            assertThat(sample(text, "sleet_clock_skew_seconds", "default") > -1).isEqualTo(snowflake);
        }
        assertThat(ids.status().switches().get(Cause.NONE)).isGreaterThan(10);
    }

    @Test
    void generatorsOfSeveralNamespacesShareARegistryAndOutliveACollection() {
        SleetMetrics.of(HybridIdGenerator.builder(db).namespace("orders").build())
                .bindTo(registry);
        SleetMetrics.of(HybridIdGenerator.builder(db)
                        .namespace("jobs")
                        .segmentsOnly(true)
                        .build())
                .bindTo(registry);
        System.gc();

        assertThat(sample("sleet_lease_left_seconds", "orders")).isPositive();
        assertThat(sample("sleet_lease_left_seconds", "jobs")).isZero();
    }

    @Test
    void everyAlarmAndEveryEventOfTheGuardHasARule() throws IOException {
        List<String> withRule = Pattern.compile("expr: code:sleet_events:recent\\{code=\"(\\w+)\"}")
                .matcher(Files.readString(Path.of("../docs/alerts.yml")))
                .results()
                .map(rule -> rule.group(1))
                .toList();

        assertThat(withRule.stream().map(IdEvent.Code::valueOf))
                .containsAll(Stream.of(IdEvent.Code.values())
                        .filter(code -> code.severity() == IdEvent.Severity.ALARM)
                        .toList())
                .contains(IdEvent.Code.DATABASE_CHANGED, IdEvent.Code.FAILOVER_UNGUARDED, IdEvent.Code.KEY_UNCOVERED);
    }

    @Test
    void keysBeyondTheLimitShareOneSeriesThatShowsTheLowest() {
        SegmentAllocator segments =
                SegmentAllocator.builder(db).autoCreateKeys(true).build();
        segments.warm("order");
        SleetMetrics.of(segments, "main", 3).bindTo(registry);
        for (int key = 0; key < 100; key++) {
            segments.generator("tenant" + key).nextIds(key + 1);
            time.advance(Duration.ofMillis(100));
            registryClock.addSeconds(1);
            assertThat(registry.scrape()).contains("key=\"order\"");
        }

        assertThat(registry.get("sleet.key.buffered").gauges())
                .extracting(gauge -> gauge.getId().getTag("key"))
                .containsExactlyInAnyOrder("order", "tenant0", "tenant1", "(other)");
        double lowest = segments.status().keys().stream()
                .filter(key -> !key.name().matches("order|tenant[01]"))
                .mapToDouble(AllocatorStatus.Key::secondsBuffered)
                .min()
                .orElseThrow();
        assertThat(sample("sleet_key_buffered_seconds", "(other)")).isFinite().isEqualTo(lowest);
        assertThatIllegalArgumentException().isThrownBy(() -> SleetMetrics.of(segments, "main", 1_001));
    }

    @Test
    void theKeysAreWalkedAtMostOnceASecond() {
        SegmentAllocator segments = SegmentAllocator.builder(db).build();
        SleetMetrics.of(segments, "main", 5).bindTo(registry);
        assertThatThrownBy(segments.generator("typo")::nextId).isInstanceOf(UnknownKeyException.class);

        registryClock.add(Duration.ofMillis(999));
        assertThat(sample("sleet_key_calls_failed_total", "main")).isZero();
        registryClock.add(Duration.ofMillis(1));
        assertThat(sample("sleet_key_calls_failed_total", "main")).isOne();
    }

    @Test
    void everyMetricAndLabelValueInTheAlertRulesIsInAScrape() throws IOException {
        bindAll();
        List<MatchResult> selectors = selectorsIn("alerts.yml");
        assertThat(selectors).hasSizeGreaterThan(10);
        for (MatchResult selector : selectors) {
            assertThat(series()).contains(selector.group(1));
            if (selector.group(2) != null) {
                for (String value : selector.group(3).split("\\|", -1)) {
                    assertThat(registry.scrape())
                            .containsPattern(selector.group(1) + "\\{[^}]*" + selector.group(2) + "=\"" + value + '"');
                }
            }
        }
    }

    @Test
    void theManualListsExactlyTheMetricsOfAScrape() throws IOException {
        bindAll();
        assertThat(selectorsIn("runbook.md").stream().map(selector -> selector.group(1)))
                .hasSameElementsAs(series());
    }

    private void bindAll() {
        SleetMetrics.of(HybridIdGenerator.builder(db).build()).bindTo(registry);
        SleetMetrics.of(SegmentAllocator.builder(db).build(), "main", 5).bindTo(registry);
        SleetMetrics.of(db, "main").bindTo(registry);
    }

    private static List<MatchResult> selectorsIn(String file) throws IOException {
        return SELECTOR.matcher(Files.readString(Path.of("../docs", file)))
                .results()
                .toList();
    }

    private List<String> series() {
        return registry.scrape()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.substring(0, line.indexOf('{')))
                .toList();
    }

    private double sample(String name, String labelValue) {
        return sample(registry.scrape(), name, labelValue);
    }

    private static double sample(String scrape, String name, String labelValue) {
        String line = scrape.lines()
                .filter(each -> each.startsWith(name + "{") && each.contains("=\"" + labelValue + '"'))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No " + name + " with " + labelValue));
        return Double.parseDouble(line.substring(line.lastIndexOf(' ')));
    }
}
