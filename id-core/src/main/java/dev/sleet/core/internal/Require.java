package dev.sleet.core.internal;

import dev.sleet.core.IdGenerator;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Checks of settings and arguments, whose errors say {@code name=value} and what is allowed. */
public final class Require {

    private Require() {}

    public static <T> T present(String name, @Nullable T value) {
        if (value == null) {
            throw new NullPointerException(name + " must not be null");
        }
        return value;
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be id-core's only dependency.
    public static void that(boolean condition, String format, Object... values) {
        if (!condition) {
            throw new IllegalArgumentException(String.format(format, values));
        }
    }

    public static long between(String name, long value, long min, long max) {
        if (value < min || value > max) {
            throw outOfRange(name, value, min, max);
        }
        return value;
    }

    public static Duration between(String name, Duration value, Duration min, Duration max) {
        if (present(name, value).compareTo(min) < 0 || value.compareTo(max) > 0) {
            throw outOfRange(name, value, min, max);
        }
        return value;
    }

    public static int batchSize(int count) {
        return (int) between("count", count, 0, IdGenerator.MAX_BATCH);
    }

    public static Duration maxLead(Duration value) {
        return between("maxLead", value, Duration.ZERO, Duration.ofMinutes(1));
    }

    public static Duration callTimeout(Duration value) {
        return between("callTimeout", value, Duration.ofMillis(10), Duration.ofMinutes(10));
    }

    private static IllegalArgumentException outOfRange(String name, Object value, Object min, Object max) {
        return new IllegalArgumentException(name + "=" + value + " must be between " + min + " and " + max);
    }
}
