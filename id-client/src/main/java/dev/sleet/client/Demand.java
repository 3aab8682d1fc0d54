package dev.sleet.client;

/** Sizes a buffer by its recent use. The estimate follows a rise within a second, and a fall over minutes. */
final class Demand {
    static final long SMALLEST_SIZE = 10;

    private static final double COVERED_SECONDS = 45;

    /** Unused IDs are replaced every few seconds, so a larger store for outages would use up a server's rate. */
    private static final double MOST_FOR_OUTAGES = 450_000;

    private static final double COVERED_SECONDS_AT_ANY_RATE = 2;
    private static final double FADING_SECONDS = 60;

    private long windowStartNanos;
    private long usedBeforeWindow;
    private double earlierRate;

    Demand(long nowNanos) {
        windowStartNanos = nowNanos;
    }

    /** Returns how many values a full buffer holds, given how many have been used in all. */
    long fullSize(long used, long nowNanos) {
        double seconds = (nowNanos - windowStartNanos) / 1e9;
        // A burst counts as a whole second's use, or two quick calls would look like a million a second.
        double rate = Math.max(
                (used - usedBeforeWindow) / Math.max(1, seconds), earlierRate * Math.exp(-seconds / FADING_SECONDS));
        if (seconds >= 1) {
            earlierRate = rate;
            windowStartNanos = nowNanos;
            usedBeforeWindow = used;
        }
        double size = Math.max(Math.min(rate * COVERED_SECONDS, MOST_FOR_OUTAGES), rate * COVERED_SECONDS_AT_ANY_RATE);
        return Math.max(SMALLEST_SIZE, (long) size);
    }
}
