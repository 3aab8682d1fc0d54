package dev.sleet.cli;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Values as people read them, the same in every locale and time zone. */
final class Show {
    static final String NOTHING = "-";

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");
    private static final DateTimeFormatter INSTANT = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private Show() {}

    static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    /** Returns a figure to three significant digits, or whole if it has more. */
    static String figure(double value) {
        return Math.abs(value) >= 100
                ? count(Math.round(value))
                : BigDecimal.valueOf(value)
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString();
    }

    static String share(double share) {
        return BigDecimal.valueOf(share).movePointRight(2).stripTrailingZeros().toPlainString() + "%";
    }

    static String instant(Instant instant) {
        return INSTANT.format(instant);
    }

    /** Returns the two largest units, rounded towards zero. */
    static String duration(Duration time) {
        if (time.isNegative()) {
            return "-" + duration(time.negated());
        }
        if (time.toDays() > 0) {
            return count(time.toDays()) + " d" + part(time.toHoursPart(), "h");
        }
        if (time.toHours() > 0) {
            return time.toHours() + " h" + part(time.toMinutesPart(), "min");
        }
        if (time.toMinutes() > 0) {
            return time.toMinutes() + " min" + part(time.toSecondsPart(), "s");
        }
        return time.toSeconds() > 0
                ? figure(Math.floor(time.toMillis() / 100.0) / 10) + " s"
                : figure(time.toNanos() / 1e6) + " ms";
    }

    /** Escapes what could forge a line or steer a terminal. Rows and drivers' messages are not ours to trust. */
    static String safe(String text) {
        return CONTROL.matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        String.format("\\u%04x", found.group().codePointAt(0))));
    }

    private static String part(int amount, String unit) {
        return amount == 0 ? "" : " " + amount + " " + unit;
    }
}
