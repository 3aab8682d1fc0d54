package dev.sleet.segment.internal.keys;

/** Measures a key's rate between loads. Guarded by its buffer's lock. */
final class Demand {
    /** A burst counts as if spread over this long, or a hundred quick calls would ask for the largest segment. */
    private static final long SHORTEST_WINDOW_NANOS = 1_000_000_000;

    private long windowStart;
    private long usedAtStart;
    private double previousRate;

    Demand(long nanos) {
        this.windowStart = nanos;
    }

    double idsPerSecond(long used, long nanos) {
        long elapsed = nanos - windowStart;
        double rate = (used - usedAtStart) * 1e9 / Math.max(elapsed, SHORTEST_WINDOW_NANOS);
        return elapsed < SHORTEST_WINDOW_NANOS ? Math.max(rate, previousRate) : rate;
    }

    /** Starts a new window, if the current one is long enough to have told something. */
    void restart(long used, long nanos) {
        if (nanos - windowStart >= SHORTEST_WINDOW_NANOS) {
            previousRate = idsPerSecond(used, nanos);
            usedAtStart = used;
            windowStart = nanos;
        }
    }
}
