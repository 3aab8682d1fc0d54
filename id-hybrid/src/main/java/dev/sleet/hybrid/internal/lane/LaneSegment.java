package dev.sleet.hybrid.internal.lane;

import dev.sleet.core.internal.IdRange;

/**
 * Whole milliseconds of the lane, as committed to the database.
 *
 * @param firstMillis the first of them
 * @param size how many IDs they hold
 * @param placedAtNanos the {@code nanoTime} at which the segment's place was chosen
 * @param headStartEndsAtNanos the {@code nanoTime} by which real time has caught up with any head start in that place
 */
public record LaneSegment(IdRange range, long firstMillis, long size, long placedAtNanos, long headStartEndsAtNanos) {}
