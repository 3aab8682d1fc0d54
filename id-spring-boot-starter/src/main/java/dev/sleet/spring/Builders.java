package dev.sleet.spring;

import dev.sleet.core.SetupException;
import dev.sleet.segment.GaplessNumbers;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.NumberGenerator;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.spring.SleetProperties.Gapless;
import dev.sleet.spring.SleetProperties.Numbers;
import dev.sleet.spring.SleetProperties.Segments;
import java.time.Duration;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.springframework.util.StringUtils;

/** Hands properties to the library's builders, which validate them, and says which property a builder has refused. */
final class Builders {
    private static final Duration MAX_STARTUP_TIMEOUT = Duration.ofHours(1);
    private static final int MAX_KEY_TAGS = 1_000;

    private Builders() {}

    /** Refuses values that are out of range before any database is waited for. */
    static void check(SleetProperties settings) {
        Duration timeout = settings.startupTimeout();
        require(
                !timeout.isNegative() && timeout.compareTo(MAX_STARTUP_TIMEOUT) <= 0,
                "sleet.startup-timeout=" + timeout + " must be between 0 and an hour.");
        require(
                !(settings.mybatisPlus().enabled() && settings.generator().enabled())
                        || settings.generator().layout() != null,
                "With sleet.mybatis-plus.enabled, sleet.generator.layout must be set. Use twitter if any table holds IDs"
                        + " from MyBatis-Plus, as the default layout would sort new rows below them.");
        int maxKeyTags = settings.metrics().maxKeyTags();
        require(
                maxKeyTags >= 0 && maxKeyTags <= MAX_KEY_TAGS,
                "sleet.metrics.max-key-tags=" + maxKeyTags + " must be between 0 and " + MAX_KEY_TAGS + ".");
        try (IdDatabase scratch = IdDatabase.inMemory()) {
            GeneratorSettings.all(settings).forEach(generator -> generator.builderOn(scratch));
            allocator(settings, scratch);
            if (!settings.numbers().isEmpty() || !settings.keys().isEmpty()) {
                SegmentAllocator allocator =
                        withSecret(settings, SegmentAllocator.builder(scratch)).build();
                createKeys(settings, allocator);
                settings.numbers().keySet().forEach(name -> numbers(name, settings, allocator));
            }
        }
        settings.gapless().keySet().forEach(name -> gapless(name, settings));
        checkThatNamespacesDiffer(settings);
    }

    /** Meters tell generators apart by their namespace. */
    private static void checkThatNamespacesDiffer(SleetProperties settings) {
        Map<String, String> prefixByNamespace = new HashMap<>();
        for (GeneratorSettings generator : GeneratorSettings.all(settings)) {
            if (generator.properties().enabled()) {
                String namespace = generator.namespace().strip().toLowerCase(Locale.ROOT);
                String other = prefixByNamespace.put(namespace, generator.prefix());
                require(
                        other == null,
                        other + " and " + generator.prefix() + " both have the namespace \"" + namespace
                                + "\". Give each its own, or use one generator for both jobs.");
            }
        }
    }

    static SegmentAllocator.Builder allocator(SleetProperties all, IdDatabase database) {
        Segments settings = all.segments();
        SegmentAllocator.Builder builder = SegmentAllocator.builder(database);
        set("sleet.segments.prefetch-at", () -> builder.prefetchAt(settings.prefetchAt()));
        set("sleet.segments.min-step", () -> builder.minStep(settings.minStep()));
        set("sleet.segments.max-step", () -> builder.maxStep(settings.maxStep()));
        set("sleet.segments.segment-lifetime", () -> builder.segmentLifetime(settings.segmentLifetime()));
        set("sleet.segments.call-timeout", () -> builder.callTimeout(settings.callTimeout()));
        set("sleet.segments.max-keys", () -> builder.maxKeys(settings.maxKeys()));
        withSecret(all, builder);
        // A database in memory starts with no rows, and has no Leaf beside it.
        return builder.autoCreateKeys(settings.autoCreateKeys() || all.inMemory())
                .leafAlloc(settings.leafAlloc() && !all.inMemory());
    }

    /** Tests and training runs print no number that matters, so they need not know the secret. */
    private static SegmentAllocator.Builder withSecret(SleetProperties all, SegmentAllocator.Builder builder) {
        String secret = all.secret();
        // Boot passes on a placeholder that it cannot resolve, and the database would keep that as the secret.
        if (StringUtils.hasText(secret) && !secret.strip().startsWith("${")) {
            return under("sleet.secret", () -> builder.secret(secret));
        }
        if (all.inMemory() || BeanStarter.isTrainingRun()) {
            return builder.secret("a secret for tests, which anyone may know");
        }
        all.numbers()
                .forEach((name, numbers) -> require(
                        !String.valueOf(numbers.template())
                                .toLowerCase(Locale.ROOT)
                                .contains("{scrambled"),
                        "sleet.numbers." + name
                                + " is scrambled, and sleet.secret is empty or an unresolved placeholder."
                                + " Set it, or the environment variable SLEET_SECRET."));
        return builder;
    }

    static void createKeys(SleetProperties all, SegmentAllocator allocator) {
        all.keys()
                .forEach((name, key) ->
                        set("sleet.keys." + name + ".start", () -> allocator.createKey(name, key.start())));
    }

    static NumberGenerator numbers(String name, SleetProperties all, SegmentAllocator allocator) {
        String prefix = "sleet.numbers." + name;
        Numbers settings = Objects.requireNonNull(all.numbers().get(name));
        String template = settings.template();
        if (template == null) {
            throw new SetupException(prefix + ".template is not set. Give one such as \"ORD{date:yyyyMMdd}-{n:6}\".");
        }
        String key = Objects.requireNonNullElse(settings.key(), name);
        return under(prefix, () -> allocator.numbers(key, template, settings.zone()));
    }

    static GaplessNumbers gapless(String name, SleetProperties all) {
        String prefix = "sleet.gapless." + name;
        Gapless settings = Objects.requireNonNull(all.gapless().get(name));
        String template = settings.template();
        if (template == null) {
            throw new SetupException(prefix + ".template is not set. Give one such as \"INV{date:yyyy}-{n:6}\".");
        }
        GaplessNumbers series =
                under(prefix, () -> GaplessNumbers.of(Objects.requireNonNullElse(settings.key(), name), template));
        Long start = settings.start();
        LocalDate date = settings.startDate();
        if (start == null) {
            require(date == null, prefix + ".start-date has no use without " + prefix + ".start. Set that too.");
            return series;
        }
        return under(
                prefix + ".start and .start-date",
                () -> date == null ? series.startingAt(start) : series.startingAt(start, date));
    }

    /** Runs a call that takes one property's value. */
    static void set(String property, Runnable call) {
        under(property, () -> {
            call.run();
            return true;
        });
    }

    /** Runs a call that takes the properties under {@code prefix}. */
    static <T> T under(String prefix, Supplier<T> call) {
        try {
            return call.get();
        } catch (IllegalArgumentException e) {
            throw new SetupException("Correct " + prefix + ": " + e.getMessage() + ".", e);
        }
    }

    static void require(boolean condition, String complaint) {
        if (!condition) {
            throw new SetupException(complaint);
        }
    }
}
