package dev.sleet.cli;

import dev.sleet.core.IdLayout;
import dev.sleet.core.SetupException;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.store.NamespaceRow;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Layouts by name. What {@link #name} prints, {@link #parse} reads. */
final class Layouts {
    static final String CHOICES =
            "default, twitter, js-safe, or time bits/worker bits/sequence bits/lane workers@epoch,"
                    + " as in 41/10/12/0@2020-01-01T00:00:00Z";

    private static final Map<String, IdLayout> PRESETS =
            Map.of("default", IdLayout.DEFAULT, "twitter", IdLayout.TWITTER, "js-safe", IdLayout.JS_SAFE);
    private static final Pattern CUSTOM = Pattern.compile("(\\d{1,2})/(\\d{1,2})/(\\d{1,2})/(\\d{1,7})@(.+)");

    private Layouts() {}

    static IdLayout parse(String typed) {
        String text = UserText.trim(typed);
        IdLayout preset = PRESETS.get(text.toLowerCase(Locale.ROOT).replaceFirst("^js[_ ]?safe$", "js-safe"));
        if (preset != null) {
            return preset;
        }
        Matcher custom = CUSTOM.matcher(text);
        if (!custom.matches()) {
            throw new IllegalArgumentException(UserText.quote(typed) + " is not a layout. Use " + CHOICES + ".");
        }
        return new IdLayout(
                epoch(custom.group(5)),
                Integer.parseInt(custom.group(1)),
                Integer.parseInt(custom.group(2)),
                Integer.parseInt(custom.group(3)),
                Integer.parseInt(custom.group(4)));
    }

    static String name(IdLayout layout) {
        return PRESETS.entrySet().stream()
                .filter(preset -> preset.getValue().equals(layout))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(layout.timeBits() + "/" + layout.workerBits() + "/" + layout.sequenceBits() + "/"
                        + layout.laneWorkers() + "@" + layout.epoch());
    }

    /** Returns the stored layout, unless another was asked for. */
    static IdLayout stored(NamespaceRow namespace, @Nullable IdLayout asked) {
        if (asked != null && !asked.equals(namespace.layout())) {
            throw new SetupException("The namespace " + namespace.name() + " has the layout " + name(namespace.layout())
                    + ", not " + name(asked) + ". Leave out --layout, or name another --namespace.");
        }
        return namespace.layout();
    }

    private static Instant epoch(String text) {
        try {
            return text.matches("\\d{12,15}") ? Instant.ofEpochMilli(Long.parseLong(text)) : Instant.parse(text);
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(
                    "The epoch " + UserText.quote(text) + " must be Unix milliseconds, or as in 2020-01-01T00:00:00Z.",
                    e);
        }
    }
}
