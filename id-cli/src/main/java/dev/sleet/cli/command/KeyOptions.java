package dev.sleet.cli.command;

import dev.sleet.cli.input.Quantities;
import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.keys.Tuning;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.Overrides;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that override an allocator's settings for one key. */
final class KeyOptions {
    private static final List<String> NAMES =
            List.of("min-step", "max-step", "prefetch-at", "segment-lifetime", "max-value");

    @Option(names = "--min-step", paramLabel = "N", description = "The first and smallest segment.")
    private @Nullable Long minStep;

    @Option(names = "--max-step", paramLabel = "N", description = "The size that segments can grow to.")
    private @Nullable Long maxStep;

    @Option(
            names = "--prefetch-at",
            paramLabel = "SHARE",
            description = "The share of a segment whose use starts the next load, as in 0.2 or 20%%.")
    private Quantities.@Nullable Share prefetchAt;

    @Option(names = "--segment-lifetime", paramLabel = "TIME", description = "How long a segment should last.")
    private @Nullable Duration lifetime;

    @Option(names = "--max-value", paramLabel = "N", description = "The highest ID that the key may have.")
    private @Nullable Long maxValue;

    /** Returns the setting's name as its option spells it. */
    static String settingNamed(String typed) {
        String name = UserText.trim(typed).toLowerCase(Locale.ROOT).replace('_', '-');
        Require.that(NAMES.contains(name), "%s is not one of %s.", UserText.quote(typed), String.join(", ", NAMES));
        return name;
    }

    boolean isEmpty() {
        return minStep == null && maxStep == null && prefetchAt == null && lifetime == null && maxValue == null;
    }

    /** Returns the row's overrides with these on top, or throws {@link IllegalArgumentException}. */
    Overrides onTopOf(CounterRow row, List<String> unset) {
        Overrides old = row.overrides();
        Long min = merge("min-step", minStep, old.minStep(), unset);
        Long max = merge("max-step", maxStep, old.maxStep(), unset);
        if (minStep != null) {
            Tuning.checkStep("--min-step", minStep);
        }
        if (maxStep != null) {
            Tuning.checkStep("--max-step", maxStep);
        }
        if (min != null && max != null) {
            Require.that(min <= max, "min-step=%s must not be above max-step=%s. Set both.", min, max);
        }
        if (lifetime != null) {
            Tuning.checkLifetime(lifetime);
        }
        if (maxValue != null) {
            long lowest = Math.max(1, row.next() - 1);
            Require.that(
                    maxValue >= lowest,
                    "--max-value=%s must be %s or more, as the counter is there already and cannot take IDs back.",
                    maxValue,
                    lowest);
        }
        return new Overrides(
                min,
                max,
                merge("prefetch-at", prefetchAt == null ? null : prefetchAt.value(), old.prefetchAt(), unset),
                merge("segment-lifetime", lifetime, old.segmentLifetime(), unset),
                merge("max-value", maxValue, old.maxValue(), unset));
    }

    private static <T> @Nullable T merge(String name, @Nullable T given, @Nullable T old, List<String> unset) {
        if (!unset.contains(name)) {
            return given == null ? old : given;
        }
        Require.that(given == null, "%s is both set and unset. Leave one out.", name);
        return null;
    }
}
