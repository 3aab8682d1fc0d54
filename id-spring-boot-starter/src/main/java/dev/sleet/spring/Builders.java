package dev.sleet.spring;

import dev.sleet.core.IdLayout;
import dev.sleet.core.RollbackPolicy;
import dev.sleet.core.SetupException;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.spring.SleetProperties.Generator;
import dev.sleet.spring.SleetProperties.Generator.CustomLayout;
import dev.sleet.spring.SleetProperties.Generator.Layout;
import dev.sleet.spring.SleetProperties.Generator.WorkerIds;
import dev.sleet.spring.SleetProperties.Segments;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Turns properties into builders, and the builders' complaints into ones about properties. */
final class Builders {
    private static final Pattern SETTING_OR_QUOTED = Pattern.compile("\"[^\"]*\"|\\b[a-z]+(?:[A-Z][a-z]+)+\\b");

    private Builders() {}

    /** Refuses values that are out of range before any database is waited for. */
    static void check(SleetProperties settings) {
        Duration timeout = settings.startupTimeout();
        require(
                !timeout.isNegative() && timeout.compareTo(Duration.ofHours(1)) <= 0,
                "sleet.startup-timeout=" + timeout + " must be between 0 and an hour.");
        require(
                !(settings.mybatisPlus().enabled() && settings.generator().enabled())
                        || settings.generator().layout() != null,
                "With sleet.mybatis-plus.enabled, sleet.generator.layout must be set. Use twitter if any table holds IDs"
                        + " from MyBatis-Plus, as the default layout would sort new rows below them.");
        int maxKeyTags = settings.metrics().maxKeyTags();
        require(
                maxKeyTags >= 0 && maxKeyTags <= 1_000,
                "Under sleet.metrics: max-key-tags=" + maxKeyTags + " must be between 0 and 1000.");
        try (IdDatabase scratch = IdDatabase.inMemory()) {
            under("sleet.generator", () -> generator(settings.generator(), scratch));
            under("sleet.segments", () -> allocator(settings, scratch));
        }
    }

    static HybridIdGenerator.Builder generator(Generator settings, IdDatabase database) {
        IdLayout layout = layout(settings);
        HybridIdGenerator.Builder builder = HybridIdGenerator.builder(database)
                .namespace(settings.namespace())
                .layout(layout)
                .rollbackPolicy(new RollbackPolicy(
                        settings.rollbackPolicy(), settings.smallRollback(), settings.largeRollback()))
                .segmentsOnly(settings.segmentsOnly())
                .mustExceed(settings.mustExceed())
                .leaseHorizon(settings.leaseHorizon())
                .renewEvery(settings.renewEvery())
                .maxClockSkew(settings.maxClockSkew())
                .maxLead(settings.maxLead())
                .callTimeout(settings.callTimeout());
        WorkerIds workers = settings.workerIds();
        return workers == null
                ? builder
                : builder.workerIds(workers.first(), Objects.requireNonNullElse(workers.last(), layout.maxWorkerId()));
    }

    static SegmentAllocator.Builder allocator(SleetProperties all, IdDatabase database) {
        Segments settings = all.segments();
        return SegmentAllocator.builder(database)
                .prefetchAt(settings.prefetchAt())
                .minStep(settings.minStep())
                .maxStep(settings.maxStep())
                .segmentLifetime(settings.segmentLifetime())
                .callTimeout(settings.callTimeout())
                .maxKeys(settings.maxKeys())
                // A database in memory starts with no rows, and has no Leaf beside it.
                .autoCreateKeys(settings.autoCreateKeys() || all.inMemory())
                .leafAlloc(settings.leafAlloc() && !all.inMemory());
    }

    private static IdLayout layout(Generator settings) {
        Layout name = Objects.requireNonNullElse(settings.layout(), Layout.DEFAULT);
        CustomLayout parts = settings.customLayout();
        require(
                parts == null || name == Layout.CUSTOM,
                "sleet.generator.custom-layout has no use unless sleet.generator.layout=custom. Set that too.");
        return switch (name) {
            case DEFAULT -> IdLayout.DEFAULT;
            case TWITTER -> IdLayout.TWITTER;
            case JS_SAFE -> IdLayout.JS_SAFE;
            case CUSTOM -> {
                if (parts == null || parts.epoch() == null) {
                    throw new SetupException(
                            "sleet.generator.layout=custom needs sleet.generator.custom-layout.epoch.");
                }
                yield new IdLayout(
                        parts.epoch(), parts.timeBits(), parts.workerBits(), parts.sequenceBits(), parts.laneWorkers());
            }
        };
    }

    /** Runs builder calls, and spells the settings in their errors as the properties under {@code prefix}. */
    static <T> T under(String prefix, Supplier<T> calls) {
        try {
            return calls.get();
        } catch (IllegalArgumentException e) {
            String message = SETTING_OR_QUOTED
                    .matcher(String.valueOf(e.getMessage()))
                    .replaceAll(match -> match.group().startsWith("\"") ? "$0" : dashed(match.group()));
            throw new SetupException("Under " + prefix + ": " + message + ".", e);
        }
    }

    static void require(boolean condition, String complaint) {
        if (!condition) {
            throw new SetupException(complaint);
        }
    }

    private static String dashed(String name) {
        return name.replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
    }
}
