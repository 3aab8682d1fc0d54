package dev.sleet.hybrid;

import dev.sleet.core.internal.IdRange;

/**
 * Whole milliseconds of the lane, as committed to the database.
 *
 * @param time the first of them
 * @param size how many IDs they hold
 * @param placedAt the {@code nanoTime} at which the floor was chosen
 * @param ripeAt the {@code nanoTime} by which any head start in the floor has passed
 */
record LaneSegment(IdRange range, long time, long size, long placedAt, long ripeAt) {}
