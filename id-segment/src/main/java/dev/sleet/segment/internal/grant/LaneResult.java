package dev.sleet.segment.internal.grant;

import dev.sleet.core.internal.IdRange;

/**
 * Whole milliseconds of the lane.
 *
 * @param range this region's IDs in those milliseconds
 * @param size how many IDs that is
 * @param placedAtNanos the {@code nanoTime} at which their place was chosen
 * @param pacing to go into the next request
 * @param wasPushed whether the lane is so far above the floor that only a bad clock can have put it there
 */
public record LaneResult(
        long firstMillis,
        long lengthMillis,
        IdRange range,
        long size,
        long placedAtNanos,
        LanePacing pacing,
        boolean wasPushed) {}
