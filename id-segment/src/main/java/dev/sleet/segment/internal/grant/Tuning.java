package dev.sleet.segment.internal.grant;

import static java.util.Objects.requireNonNullElse;

import dev.sleet.core.internal.Require;
import java.time.Duration;

/** When a key loads its next segment, and how large that is. */
public record Tuning(long minStep, long maxStep, double prefetchAt, Duration segmentLifetime) {
    public static final Tuning DEFAULT = new Tuning(1_000, 10_000_000, 0.1, Duration.ofMinutes(10));
    public static final long LARGEST_STEP = 1_000_000_000_000L;

    public static long checkStep(String name, long step) {
        return Require.between(name, step, 1, LARGEST_STEP);
    }

    public static double checkPrefetchAt(double share) {
        Require.that(share > 0 && share < 1, "prefetchAt=%s must be above 0 and below 1, such as 0.2 for 20%%", share);
        return share;
    }

    public static Duration checkLifetime(Duration lifetime) {
        return Require.between("segmentLifetime", lifetime, Duration.ofMillis(1), Duration.ofDays(30));
    }

    /** Applies a row's settings. Where one conflicts with the allocator's other bound, the row wins. */
    public Tuning with(Overrides row) {
        if (row.equals(Overrides.NONE)) {
            return this;
        }
        long max = requireNonNullElse(row.maxStep(), maxStep);
        long min = Math.max(1, requireNonNullElse(row.minStep(), Math.min(minStep, max)));
        return new Tuning(
                min,
                Math.max(min, max),
                requireNonNullElse(row.prefetchAt(), prefetchAt),
                requireNonNullElse(row.segmentLifetime(), segmentLifetime));
    }

    /** Returns the size of a segment that lasts its lifetime at this demand. */
    long step(double idsPerSecond) {
        return Math.max(minStep, Math.min(maxStep, Math.round(idsPerSecond * segmentLifetime.toMillis() / 1000)));
    }

    /**
     * Returns how many IDs of the current segment may be used before a load starts. With one already waiting, that is
     * never, unless {@code minStep} has been raised since and the two together hold too little.
     */
    public long loadAfter(long currentSize, long idsAhead) {
        long topUpAfter = currentSize + idsAhead - (minStep - share(minStep));
        return idsAhead > 0 ? topUpAfter : Math.min(share(currentSize), topUpAfter);
    }

    private long share(long size) {
        return Math.max(1, Math.round(size * prefetchAt));
    }
}
