package dev.sleet.segment.internal.grant;

import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.template.NumberForm;
import org.jspecify.annotations.Nullable;

/**
 * A request for one segment of a counter. The ledger sizes it with the rule, once it has read the row's settings.
 *
 * @param name the counter's row: a key, a Leaf tag, or {@link Names#periodOfNumber}
 * @param wanted how many values callers are waiting for
 * @param createIfMissing whether a missing row is created
 * @param series null unless the counter is one period of a number
 */
public record KeyRequest(
        String name,
        StepRule stepRule,
        Demand demand,
        long wanted,
        boolean createIfMissing,
        @Nullable Series series) {
    /**
     * One period of a number. Its settings are those of the row {@link Names#settingsOfNumber}, which is created with the
     * first period.
     *
     * @param range the first value that no longer fits in the width, or in the usual width if it has none
     * @param earliestUseMillis the earliest time, on the database's clock, at which any process may have loaded this
     *     period; {@link #UNDATED} for a number with no date
     * @param form how its values will be printed. Nothing is granted if that could repeat an earlier text
     */
    public record Series(long range, Width width, long earliestUseMillis, NumberForm form) {
        public static final long UNDATED = Long.MIN_VALUE;

        public boolean isDated() {
            return earliestUseMillis != UNDATED;
        }
    }

    /** What becomes of a number whose counter reaches the end of its range. */
    public enum Width {
        /** The number has no width to keep. */
        NONE,
        /** The text grows by a digit. */
        GROWS,
        /** The number is exhausted. */
        FIXED
    }
}
