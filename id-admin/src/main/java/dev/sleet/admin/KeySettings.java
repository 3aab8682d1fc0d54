package dev.sleet.admin;

import dev.sleet.core.internal.Require;
import dev.sleet.segment.internal.grant.Overrides;
import dev.sleet.segment.internal.grant.Tuning;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings in a key's row, which override those of every allocator. Null leaves the allocator's own in force. They are
 * checked when they are stored.
 *
 * @param minStep the first and smallest segment
 * @param maxStep the size that segments can grow to
 * @param prefetchAt the share of a segment whose use starts the next load, above 0 and below 1
 * @param segmentLifetime how long a segment should last
 * @param maxValue the highest value that may be granted
 */
public record KeySettings(
        @Nullable Long minStep,
        @Nullable Long maxStep,
        @Nullable Double prefetchAt,
        @Nullable Duration segmentLifetime,
        @Nullable Long maxValue) {

    /** Overrides nothing. */
    public static final KeySettings NONE = new KeySettings(null, null, null, null, null);

    /** Returns these settings with another minimum step, or with none. */
    public KeySettings withMinStep(@Nullable Long step) {
        return new KeySettings(step, maxStep, prefetchAt, segmentLifetime, maxValue);
    }

    /** Returns these settings with another maximum step, or with none. */
    public KeySettings withMaxStep(@Nullable Long step) {
        return new KeySettings(minStep, step, prefetchAt, segmentLifetime, maxValue);
    }

    /** Returns these settings with another prefetch threshold, or with none. */
    public KeySettings withPrefetchAt(@Nullable Double share) {
        return new KeySettings(minStep, maxStep, share, segmentLifetime, maxValue);
    }

    /** Returns these settings with another segment lifetime, or with none. */
    public KeySettings withSegmentLifetime(@Nullable Duration lifetime) {
        return new KeySettings(minStep, maxStep, prefetchAt, lifetime, maxValue);
    }

    /** Returns these settings with another maximum, or with none. */
    public KeySettings withMaxValue(@Nullable Long value) {
        return new KeySettings(minStep, maxStep, prefetchAt, segmentLifetime, value);
    }

    /** Throws {@link IllegalArgumentException} if a setting is out of range. */
    Overrides checked() {
        if (minStep != null) {
            Tuning.checkStep("minStep", minStep);
        }
        if (maxStep != null) {
            Tuning.checkStep("maxStep", maxStep);
        }
        if (minStep != null && maxStep != null) {
            Require.that(minStep <= maxStep, "minStep=%s must not be above maxStep=%s. Set both.", minStep, maxStep);
        }
        if (prefetchAt != null) {
            Tuning.checkPrefetchAt(prefetchAt);
        }
        if (segmentLifetime != null) {
            Tuning.checkLifetime(segmentLifetime);
        }
        return new Overrides(minStep, maxStep, prefetchAt, segmentLifetime, maxValue);
    }
}
