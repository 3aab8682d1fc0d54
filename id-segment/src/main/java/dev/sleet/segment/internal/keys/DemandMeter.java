package dev.sleet.segment.internal.keys;

import dev.sleet.segment.internal.grant.Demand;

/** Measures a key's demand in windows that run from one load to a later one. Guarded by its buffer's monitor. */
public final class DemandMeter {
    /** A burst counts as if spread over this long, or a hundred quick calls would look like millions a second. */
    private static final long SHORTEST_WINDOW_NANOS = 1_000_000_000;

    private long windowStartNanos;
    private long usedAtWindowStart;
    private float previousIdsPerSecond;
    private long previousIds;

    public DemandMeter(long nowNanos) {
        this.windowStartNanos = nowNanos;
    }

    public Demand read(long idsUsed, long nowNanos) {
        long elapsedNanos = nowNanos - windowStartNanos;
        long ids = idsUsed - usedAtWindowStart;
        double idsPerSecond = ids * 1e9 / Math.max(elapsedNanos, SHORTEST_WINDOW_NANOS);
        return elapsedNanos < SHORTEST_WINDOW_NANOS
                ? new Demand(Math.max(idsPerSecond, previousIdsPerSecond), previousIdsPerSecond, previousIds + ids)
                : new Demand(idsPerSecond, idsPerSecond, previousIds + ids);
    }

    /** Starts a new window, if the current one is long enough to have told something. */
    public void closeWindow(long idsUsed, long nowNanos) {
        if (nowNanos - windowStartNanos >= SHORTEST_WINDOW_NANOS) {
            startWindow(read(idsUsed, nowNanos).idsPerSecond(), idsUsed - usedAtWindowStart, idsUsed, nowNanos);
        }
    }

    /** Starts a new window, as if the one before it had measured this demand. */
    void continueFrom(Demand earlier, long idsUsed, long nowNanos) {
        startWindow(earlier.lastingIdsPerSecond(), earlier.recentIds(), idsUsed, nowNanos);
    }

    private void startWindow(double idsPerSecondBefore, long idsBefore, long idsUsed, long nowNanos) {
        previousIdsPerSecond = (float) idsPerSecondBefore;
        previousIds = idsBefore;
        usedAtWindowStart = idsUsed;
        windowStartNanos = nowNanos;
    }
}
