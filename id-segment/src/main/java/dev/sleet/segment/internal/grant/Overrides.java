package dev.sleet.segment.internal.grant;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The settings in a key's row. Null leaves the allocator's own in force. */
public record Overrides(
        @Nullable Long minStep,
        @Nullable Long maxStep,
        @Nullable Double prefetchAt,
        @Nullable Duration segmentLifetime,
        @Nullable Long maxValue) {
    public static final Overrides NONE = new Overrides(null, null, null, null, null);
}
