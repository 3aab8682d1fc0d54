package dev.sleet.core.internal;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.Locale;

/** Lengths of time in messages, the same in every locale. */
public final class Durations {
    private Durations() {}

    /** Returns the two largest units, rounded towards zero, as in {@code 10 min 5 s}. */
    public static String words(Duration time) {
        if (time.isNegative()) {
            return "-" + words(time.negated());
        }
        if (time.toDays() > 0) {
            return String.format(Locale.ROOT, "%,d d", time.toDays()) + part(time.toHoursPart(), "h");
        }
        if (time.toHours() > 0) {
            return time.toHours() + " h" + part(time.toMinutesPart(), "min");
        }
        if (time.toMinutes() > 0) {
            return time.toMinutes() + " min" + part(time.toSecondsPart(), "s");
        }
        return time.toSeconds() > 0
                ? threeDigits(BigDecimal.valueOf(time.toMillis() / 100, 1)) + " s"
                : threeDigits(BigDecimal.valueOf(time.toNanos(), 6)) + " ms";
    }

    /** Returns a measured time, which is not negative. It is rounded, so that 3,599,999 ms reads as {@code 1 h}. */
    public static String measured(long millis) {
        long unit = millis < 1_000 ? 1 : millis < 10_000 ? 100 : 1_000;
        return words(Duration.ofMillis(Math.round((double) millis / unit) * unit));
    }

    /** Returns how one clock stands to another, as in {@code 1 h behind} or {@code 5 s ahead of}. */
    public static String aheadOrBehind(long millis) {
        return measured(Math.abs(millis)) + (millis < 0 ? " behind" : " ahead of");
    }

    private static String threeDigits(BigDecimal value) {
        return value.round(new MathContext(3)).stripTrailingZeros().toPlainString();
    }

    private static String part(int amount, String unit) {
        return amount == 0 ? "" : " " + amount + " " + unit;
    }
}
