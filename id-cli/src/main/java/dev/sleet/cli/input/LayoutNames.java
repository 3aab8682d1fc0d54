package dev.sleet.cli.input;

import dev.sleet.admin.Figures;
import dev.sleet.core.IdLayout;
import dev.sleet.core.SetupException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Layouts by name. What {@link Figures#layout} prints, {@link #parse} reads. */
public final class LayoutNames {
    public static final String CHOICES =
            "default, twitter, js-safe, or time bits/worker bits/sequence bits/lane workers@epoch,"
                    + " as in 41/10/12/0@2020-01-01T00:00:00Z";

    private static final Map<String, IdLayout> PRESETS =
            Map.of("default", IdLayout.DEFAULT, "twitter", IdLayout.TWITTER, "js-safe", IdLayout.JS_SAFE);
    private static final Pattern CUSTOM = Pattern.compile("(\\d{1,2})/(\\d{1,2})/(\\d{1,2})/(\\d{1,7})@(.+)");

    private LayoutNames() {}

    public static IdLayout parse(String typed) {
        String text = InputText.trim(typed);
        IdLayout preset = PRESETS.get(text.toLowerCase(Locale.ROOT).replaceFirst("^js[_ ]?safe$", "js-safe"));
        if (preset != null) {
            return preset;
        }
        Matcher custom = CUSTOM.matcher(text);
        if (!custom.matches()) {
            throw new IllegalArgumentException(InputText.quote(typed) + " is not a layout. Use " + CHOICES + ".");
        }
        return new IdLayout(
                epoch(custom.group(5)),
                Integer.parseInt(custom.group(1)),
                Integer.parseInt(custom.group(2)),
                Integer.parseInt(custom.group(3)),
                Integer.parseInt(custom.group(4)));
    }

    /** Throws {@link SetupException} if a layout was asked for, and the namespace has stored another. */
    public static void checkAgrees(String namespace, IdLayout stored, @Nullable IdLayout asked) {
        if (asked != null && !asked.equals(stored)) {
            throw new SetupException("The namespace " + namespace + " has the layout " + Figures.layout(stored)
                    + ", not " + Figures.layout(asked) + ". Leave out --layout, or name another --namespace.");
        }
    }

    private static Instant epoch(String text) {
        try {
            return text.matches("\\d{12,15}") ? Instant.ofEpochMilli(Long.parseLong(text)) : Instant.parse(text);
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(
                    "The epoch " + InputText.quote(text) + " must be Unix milliseconds, or as in 2020-01-01T00:00:00Z.",
                    e);
        }
    }
}
