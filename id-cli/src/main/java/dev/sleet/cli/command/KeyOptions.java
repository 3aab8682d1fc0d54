package dev.sleet.cli.command;

import dev.sleet.admin.KeySettings;
import dev.sleet.cli.input.InputText;
import dev.sleet.cli.input.Quantities;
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
        String name = InputText.trim(typed).toLowerCase(Locale.ROOT).replace('_', '-');
        InputText.require(
                NAMES.contains(name), InputText.quote(typed) + " is not one of " + String.join(", ", NAMES) + ".");
        return name;
    }

    boolean isEmpty() {
        return minStep == null && maxStep == null && prefetchAt == null && lifetime == null && maxValue == null;
    }

    /** Returns the stored settings with these on top, and the named ones cleared. */
    KeySettings onTopOf(KeySettings old, List<String> unset) {
        return new KeySettings(
                merge("min-step", minStep, old.minStep(), unset),
                merge("max-step", maxStep, old.maxStep(), unset),
                merge("prefetch-at", prefetchAt == null ? null : prefetchAt.value(), old.prefetchAt(), unset),
                merge("segment-lifetime", lifetime, old.segmentLifetime(), unset),
                merge("max-value", maxValue, old.maxValue(), unset));
    }

    private static <T> @Nullable T merge(String name, @Nullable T given, @Nullable T old, List<String> unset) {
        if (!unset.contains(name)) {
            return given == null ? old : given;
        }
        InputText.require(given == null, name + " is both set and unset. Leave one out.");
        return null;
    }
}
