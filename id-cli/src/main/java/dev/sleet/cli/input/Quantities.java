package dev.sleet.cli.input;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.Normalizer;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Counts, rates, shares and durations as people type them. What could mean two things is refused, with the reason. */
public final class Quantities {
    private static final int MAX_LENGTH = 64;
    private static final Pattern AMBIGUOUS = Pattern.compile("[1-9]\\d{0,2}\\.\\d{3}");
    private static final Pattern GROUPED =
            Pattern.compile("[1-9]\\d{0,2}([,.' ])\\d{3}(\\1\\d{3})*|[1-9]\\d?(,\\d\\d)+,\\d{3}|\\d+(_\\d+)+");
    private static final Pattern DECIMAL = Pattern.compile("\\d+|\\d*[.,]\\d+");
    private static final Pattern SCALED = Pattern.compile("(.*\\d) ?([kK]|M|(?i:thousand|million|billion))");
    private static final Pattern RATE = Pattern.compile("(?i)(.*?)(?: ?ids?)?(?: ?/ ?| per | an? )(\\p{Alpha}+)");
    private static final Pattern SPAN = Pattern.compile("\\G([\\d.,_' ]*\\d) ?(\\p{Alpha}+)\\.?(?:,? and |,? ?)");

    private Quantities() {}

    public static long count(String typed) {
        String text = clean(typed);
        if (text.matches("\\d+,(\\d\\d?|\\d{4,})|\\d{4,},\\d+")) {
            throw refuse(typed, "has a thousands separator out of place");
        }
        BigDecimal value = scaled(text, typed, "1000, 1,000 or 5k");
        if (value.stripTrailingZeros().scale() > 0) {
            throw refuse(typed, "is not a whole number");
        }
        if (value.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
            throw refuse(typed, "is above the largest 64-bit value, " + Long.MAX_VALUE);
        }
        return value.longValueExact();
    }

    public static Rate rate(String typed) {
        String text = clean(typed);
        Matcher per = RATE.matcher(text);
        double amount = scaled(per.matches() ? per.group(1) : text, typed, "5000, 5k/s or 300/min")
                .doubleValue();
        double perSecond = per.matches() ? amount * 1_000 / millisOf(per.group(2), typed) : amount;
        if (perSecond < 0.001 || perSecond > 1e8) {
            throw refuse(typed, "must be from 0.001 to 100,000,000 IDs a second");
        }
        return new Rate(perSecond);
    }

    public static Share share(String typed) {
        String text = clean(typed);
        String figure = text.replaceFirst("(?i) ?(%|per ?cent)$", "");
        boolean percent = !figure.equals(text);
        BigDecimal value = number(figure, typed, "0.2 or 20%");
        if (!percent && value.doubleValue() >= 1 && value.doubleValue() < 100) {
            throw refuse(
                    typed,
                    "has no % sign, and a share is below 1. Write " + value.toPlainString() + "% or "
                            + value.movePointLeft(2).stripTrailingZeros().toPlainString());
        }
        double share = value.movePointLeft(percent ? 2 : 0).doubleValue();
        if (share <= 0 || share >= 1) {
            throw refuse(typed, "must be above 0% and below 100%");
        }
        return new Share(share);
    }

    public static Duration duration(String typed) {
        String text = clean(typed);
        if (DECIMAL.matcher(text).matches()) {
            throw refuse(typed, "has no unit. Write " + text + "s, " + text + "m or " + text + "h");
        }
        if (text.contains(":")) {
            throw refuse(typed, "could be hours or minutes. Name the units, as in 1h30m");
        }
        BigDecimal millis = text.matches("(?i)P[T\\d].*") ? isoMillis(text, typed) : spanMillis(text, typed);
        if (millis.compareTo(BigDecimal.ONE) < 0
                || millis.doubleValue() > Duration.ofDays(3_650).toMillis()) {
            throw refuse(typed, "must be from 1 ms to 3,650 days");
        }
        return Duration.ofMillis(millis.setScale(0, RoundingMode.CEILING).longValueExact());
    }

    /** IDs a second. */
    public record Rate(double perSecond) {}

    /** A part of a whole, above 0 and below 1. */
    public record Share(double value) {}

    private static BigDecimal isoMillis(String text, String typed) {
        try {
            Duration parsed = Duration.parse(text);
            return BigDecimal.valueOf(parsed.toSeconds())
                    .movePointRight(3)
                    .add(BigDecimal.valueOf(parsed.toMillisPart()));
        } catch (DateTimeParseException e) {
            throw refuse(typed, "is not an ISO duration in days or less. Minutes come after a T, as in PT10M");
        }
    }

    private static BigDecimal spanMillis(String text, String typed) {
        BigDecimal millis = BigDecimal.ZERO;
        int end = 0;
        for (Matcher span = SPAN.matcher(text); span.find(); end = span.end()) {
            BigDecimal unit = BigDecimal.valueOf(millisOf(span.group(2), typed));
            millis = millis.add(number(span.group(1), typed, "10m").multiply(unit));
        }
        if (end < text.length()) {
            throw refuse(typed, "is not a duration. Give each figure a unit, as in 90s, 10 min, 1h30m or PT10M");
        }
        return millis;
    }

    private static long millisOf(String unit, String typed) {
        return switch (unit.toLowerCase(Locale.ROOT)) {
            case "ms", "msec", "millis", "millisecond", "milliseconds" -> 1;
            case "s", "sec", "secs", "second", "seconds" -> 1_000;
            case "m", "min", "mins", "minute", "minutes" -> 60_000;
            case "h", "hr", "hrs", "hour", "hours" -> 3_600_000;
            case "d", "day", "days" -> 86_400_000;
            default -> throw refuse(typed, "has an unknown unit. Use ms, s, min, h or d");
        };
    }

    private static BigDecimal scaled(String text, String typed, String example) {
        Matcher scaled = SCALED.matcher(text);
        if (text.matches(".*\\d ?m")) {
            throw refuse(typed, "ends in m, which means minutes. For millions, write M");
        }
        if (!scaled.matches()) {
            return number(text, typed, example);
        }
        int zeros = switch (scaled.group(2).toLowerCase(Locale.ROOT)) {
            case "k", "thousand" -> 3;
            case "billion" -> 9;
            default -> 6;
        };
        return number(scaled.group(1), typed, example).movePointRight(zeros);
    }

    private static BigDecimal number(String text, String typed, String example) {
        if (AMBIGUOUS.matcher(text).matches()) {
            throw refuse(
                    typed,
                    "could have a decimal point or a thousands separator. Write " + text.replace(".", "") + " or "
                            + text + "0");
        }
        if (GROUPED.matcher(text).matches()) {
            return new BigDecimal(text.replaceAll("\\D", ""));
        }
        if (DECIMAL.matcher(text).matches()) {
            return new BigDecimal(text.replace(',', '.'));
        }
        if (text.matches("[\\d.,]+[eE][+-]?\\d+")) {
            throw refuse(typed, "is in scientific notation, which may have lost digits. Write it in full");
        }
        throw refuse(typed, "is not a number such as " + example);
    }

    /** Folds full-width digits and the no-break spaces of pasted text into plain ones. */
    private static String clean(String typed) {
        if (typed.length() > MAX_LENGTH) {
            throw refuse(typed, "is over " + MAX_LENGTH + " characters long");
        }
        String text = Normalizer.normalize(InputText.trim(typed), Normalizer.Form.NFKC)
                .replace('\u2019', '\'')
                .replaceAll("\\s+", " ")
                .replaceFirst("^(['\"]) ?(.*?) ?\\1$", "$2")
                .replaceFirst("^\\+", "");
        if (text.isEmpty()) {
            throw refuse(typed, "is empty");
        }
        if (text.startsWith("-") || text.startsWith("\u2212")) {
            throw refuse(typed, "is negative");
        }
        return text;
    }

    private static IllegalArgumentException refuse(String typed, String reason) {
        return new IllegalArgumentException(InputText.quote(typed) + " " + reason + ".");
    }
}
