package dev.sleet.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.IdLayout;
import dev.sleet.core.RollbackPolicy;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import java.io.IOException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

class SettingsTest {

    @Test
    void tooManyKeyTagsAreRefusedBeforeADatabaseIsLookedFor() {
        Apps.with()
                .withPropertyValues("sleet.metrics.max-key-tags=1001")
                .run(app -> assertThat(Apps.refusal(app)).hasMessageContaining("max-key-tags=1001"));
    }

    @Test
    void everyBuilderSettingIsADescribedProperty() throws IOException {
        List<Map<String, Object>> properties = metadata();
        assertThat(properties).allSatisfy(property -> assertThat(property).containsKey("description"));
        assertThat(properties.stream().map(property -> property.get("name").toString()))
                .containsAll(propertiesOf("sleet.generator.", HybridIdGenerator.Builder.class))
                .containsAll(propertiesOf("sleet.segments.", SegmentAllocator.Builder.class))
                .contains("sleet.datasource.url", "sleet.generator.custom-layout.epoch", "sleet.startup-timeout");
    }

    @Test
    void defaultsAreThoseOfTheBuilders() {
        try (IdDatabase db = IdDatabase.inMemory()) {
            assertBuilders(db, Map.of(), HybridIdGenerator.builder(db), SegmentAllocator.builder(db));
        }
    }

    @Test
    void everyPropertyReachesItsBuilder() {
        Map<String, String> set = Map.ofEntries(
                Map.entry("sleet.generator.namespace", " Shop "),
                Map.entry("sleet.generator.layout", "js-safe"),
                Map.entry("sleet.generator.rollback-policy", "Strict"),
                Map.entry("sleet.generator.small-rollback", "7ms"),
                Map.entry("sleet.generator.large-rollback", "2s"),
                Map.entry("sleet.generator.worker-ids.first", "3"),
                Map.entry("sleet.generator.segments-only", "true"),
                Map.entry("sleet.generator.must-exceed", "99"),
                Map.entry("sleet.generator.lease-horizon", "3m"),
                Map.entry("sleet.generator.renew-every", "4s"),
                Map.entry("sleet.generator.max-clock-skew", "5s"),
                Map.entry("sleet.generator.max-lead", "6s"),
                Map.entry("sleet.generator.call-timeout", "7s"),
                Map.entry("sleet.segments.prefetch-at", "0.5"),
                Map.entry("sleet.segments.min-step", "8"),
                Map.entry("sleet.segments.max-step", "9"),
                Map.entry("sleet.segments.segment-lifetime", "10s"),
                Map.entry("sleet.segments.call-timeout", "11s"),
                Map.entry("sleet.segments.max-keys", "12"),
                Map.entry("sleet.segments.auto-create-keys", "true"),
                Map.entry("sleet.segments.leaf-alloc", "true"));
        try (IdDatabase db = IdDatabase.inMemory()) {
            assertBuilders(
                    db,
                    set,
                    HybridIdGenerator.builder(db)
                            .namespace("shop")
                            .layout(IdLayout.JS_SAFE)
                            .rollbackPolicy(
                                    RollbackPolicy.strict().withThresholds(Duration.ofMillis(7), Duration.ofSeconds(2)))
                            .workerIds(3, 55)
                            .segmentsOnly(true)
                            .mustExceed(99)
                            .leaseHorizon(Duration.ofMinutes(3))
                            .renewEvery(Duration.ofSeconds(4))
                            .maxClockSkew(Duration.ofSeconds(5))
                            .maxLead(Duration.ofSeconds(6))
                            .callTimeout(Duration.ofSeconds(7)),
                    SegmentAllocator.builder(db)
                            .prefetchAt(0.5)
                            .minStep(8)
                            .maxStep(9)
                            .segmentLifetime(Duration.ofSeconds(10))
                            .callTimeout(Duration.ofSeconds(11))
                            .maxKeys(12)
                            .autoCreateKeys(true)
                            .leafAlloc(true));
        }
    }

    @Test
    void aCustomLayoutIsBuiltFromItsParts() {
        Apps.inMemory(
                        "sleet.generator.layout=custom",
                        "sleet.generator.custom-layout.epoch=2020-01-01T00:00:00Z",
                        "sleet.generator.custom-layout.worker-bits=8")
                .run(app -> assertThat(app.getBean(HybridIdGenerator.class).layout())
                        .isEqualTo(new IdLayout(Instant.parse("2020-01-01T00:00:00Z"), 41, 8, 12, 32)));
    }

    @ParameterizedTest
    @CsvSource({
        "generator.lease-horizon=2d, sleet.generator.lease-horizon: leaseHorizon=PT48H must be between",
        "generator.renew-every=6m, sleet.generator: renewEvery=PT6M must be at most half of leaseHorizon",
        "generator.worker-ids.last=992, sleet.generator: workerIds=0..992 must end at 991",
        "generator.namespace=myShop!, namespace=\"myShop!\" must be",
        "generator.layout=custom, needs sleet.generator.custom-layout.epoch",
        "generator.custom-layout.time-bits=40, unless sleet.generator.layout=custom",
        "segments.prefetch-at=20, sleet.segments.prefetch-at: prefetchAt=20.0 must be above 0 and below 1",
        "segments.max-step=10, sleet.segments: minStep=1000 must not be above maxStep=10",
        "segments.warm-keys=two words, sleet.segments.warm-keys: key=\"two words\"",
        "generators.tickets.max-lead=1h, sleet.generators.tickets.max-lead: maxLead=PT1H",
        "generators.tickets.namespace=Default, sleet.generator and sleet.generators.tickets both have the namespace",
        "numbers.order.zone=UTC, sleet.numbers.order.template is not set",
        "numbers.order.template=A{date:YYYYMMdd}{n}, Correct sleet.numbers.order:",
        "keys.order.start=0, Correct sleet.keys.order.start:",
        "gapless.invoice.key=bills, sleet.gapless.invoice.template is not set",
        "gapless.invoice.template=I{scrambled:6}, Correct sleet.gapless.invoice:",
        "startup-timeout=-1s, sleet.startup-timeout=PT-1S must be between",
        "mybatis-plus.enabled=true, sleet.generator.layout must be set"
    })
    void aBadSettingIsRefusedByItsPropertyName(String property, String complaint) {
        Apps.inMemory("sleet." + property)
                .run(app -> assertThat(Apps.refusal(app)).hasMessageContaining(complaint));
    }

    @Test
    void aValueOutOfRangeIsReportedBeforeTheDatabaseIsLookedFor() {
        Apps.with()
                .withPropertyValues("sleet.segments.min-step=0")
                .run(app -> assertThat(Apps.refusal(app)).hasMessageContaining("sleet.segments.min-step"));
    }

    @Test
    void withNoUrlItRefusesToStartRatherThanUseAnEmbeddedDatabase() {
        Apps.with("DataSource")
                .run(app -> assertThat(Apps.refusal(app)).hasMessageContaining("Set sleet.datasource.url"));
    }

    @Test
    void aMisspelledSettingIsNamedWithoutItsValue() {
        Apps.inMemory("sleet.datasource.pasword=hunter2").run(app -> {
            assertThat(new StartFailureAnalyzer()
                            .analyze(app.getStartupFailure())
                            .getDescription())
                    .contains("sleet.datasource.pasword")
                    .doesNotContain("hunter2");
        });
    }

    @Test
    void theDatabaseInMemoryIsRefusedOutsideTests() {
        Apps.inMemory()
                .withClassLoader(new FilteredClassLoader("org.springframework.test"))
                .run(app -> assertThat(Apps.refusal(app)).hasMessageContaining("only with spring-test"));
    }

    @Test
    void eitherHalfRunsAlone() {
        Apps.inMemory("sleet.segments.enabled=false")
                .run(app -> assertThat(app).hasSingleBean(IdGenerator.class).doesNotHaveBean(SegmentAllocator.class));
        Apps.inMemory("sleet.generator.enabled=false")
                .run(app ->
                        assertThat(app).hasSingleBean(SegmentAllocator.class).doesNotHaveBean(IdGenerator.class));
    }

    private static void assertBuilders(IdDatabase db, Map<String, String> set, Object generator, Object allocator) {
        SleetProperties bound =
                new Binder(new MapConfigurationPropertySource(set)).bindOrCreate("sleet", SleetProperties.class);
        assertThat(List.of(GeneratorSettings.main(bound).builderOn(db), Builders.allocator(bound, db)))
                .usingRecursiveComparison()
                .ignoringFieldsMatchingRegexes(".*(backend|clock|listener)")
                .isEqualTo(List.of(generator, allocator));
    }

    /** The clock and the listener are beans, and the secret is sleet.secret. */
    private static List<String> propertiesOf(String prefix, Class<?> builder) {
        return Arrays.stream(builder.getMethods())
                .filter(method -> method.getReturnType() == builder)
                .map(Method::getName)
                .filter(name -> !List.of("clock", "listener", "secret").contains(name))
                .flatMap(
                        name -> name.equals("workerIds") ? Stream.of(name + ".first", name + ".last") : Stream.of(name))
                .map(name -> prefix + name.replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT))
                .toList();
    }

    private static List<Map<String, Object>> metadata() throws IOException {
        for (Resource file : new PathMatchingResourcePatternResolver()
                .getResources("classpath*:META-INF/spring-configuration-metadata.json")) {
            String json = file.getContentAsString(UTF_8);
            if (json.contains("\"sleet.migrate\"")) {
                return JsonPath.read(json, "$.properties");
            }
        }
        throw new AssertionError("The starter has no metadata");
    }
}
