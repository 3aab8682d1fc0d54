package dev.sleet.admin;

import dev.sleet.core.IdLayout;
import dev.sleet.core.internal.Durations;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;

/** Values as operators read them, the same in every locale and time zone. This package's messages use these forms. */
public final class Figures {
    private static final Map<IdLayout, String> PRESET_NAMES =
            Map.of(IdLayout.DEFAULT, "default", IdLayout.TWITTER, "twitter", IdLayout.JS_SAFE, "js-safe");
    private static final DateTimeFormatter INSTANT = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private Figures() {}

    /** Returns a count with thousands separators, as in {@code 1,000}. */
    public static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    /** Returns a figure to three significant digits, or whole if it has more. */
    public static String figure(double value) {
        return Math.abs(value) >= 100
                ? count(Math.round(value))
                : BigDecimal.valueOf(value)
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString();
    }

    /** Returns a share of 1 as a percentage, as in {@code 20%}. */
    public static String share(double share) {
        return BigDecimal.valueOf(share).movePointRight(2).stripTrailingZeros().toPlainString() + "%";
    }

    /** Returns a time in UTC, with three digits for its milliseconds. */
    public static String instant(Instant instant) {
        return INSTANT.format(instant);
    }

    /** Returns the two largest units, rounded towards zero, as in {@code 10 min 5 s}. */
    public static String duration(Duration time) {
        return Durations.words(time);
    }

    /** Returns a time that is not negative as {@link #duration} does, but rounded to the nearest second. */
    static String seconds(Duration time) {
        long seconds = time.plusMillis(500).toSeconds();
        return seconds == 0 ? "0 s" : duration(Duration.ofSeconds(seconds));
    }

    /** Returns a preset's name, or for any other layout its bits, lane workers and epoch, as in {@code 41/10/12/0@...}. */
    public static String layout(IdLayout layout) {
        return PRESET_NAMES.getOrDefault(
                layout,
                layout.timeBits() + "/" + layout.workerBits() + "/" + layout.sequenceBits() + "/" + layout.laneWorkers()
                        + "@" + layout.epoch());
    }
}
