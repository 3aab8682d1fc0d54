package dev.sleet.segment.internal.ledger;

import dev.sleet.core.internal.IdRange;

/**
 * Whole milliseconds of the lane, from a transaction that has committed.
 *
 * @param placement what the placer chose in that transaction
 * @param firstMillis the first millisecond; if none was asked for, the first that could have been had
 * @param range this region's IDs in those milliseconds; {@link IdRange#NONE} if none was asked for
 * @param size how many IDs that is
 * @param wasPushed whether the lane is so far above the floor that only a bad clock can have put it there
 */
public record LaneGrant<P extends LaneLedger.Placement>(
        P placement, long firstMillis, IdRange range, long size, boolean wasPushed) {}
