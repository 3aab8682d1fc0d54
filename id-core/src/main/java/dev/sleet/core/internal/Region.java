package dev.sleet.core.internal;

import dev.sleet.core.IdLayout;

/**
 * One of {@code count} equal shares of the ID space. Leased worker IDs and the values of keys are dealt out in turn, so
 * that any small range of them has a part in every region. The lane's worker IDs are cut into blocks instead, because a
 * segment has to be consecutive within a millisecond.
 */
public record Region(int index, int count) {
    /** The share of a database that has not been assigned a region. */
    public static final Region WHOLE = new Region(0, 1);

    /** Throws {@link IllegalArgumentException} unless the layout can be split into this many regions. */
    public static void checkCount(int count, IdLayout layout) {
        Require.that(
                count >= 2 && Integer.bitCount(count) == 1 && count <= layout.laneWorkers(),
                "count=%s must be a power of two from 2 up to the layout's %s lane workers",
                count,
                layout.laneWorkers());
    }

    /** Returns the index of the region, out of {@code count}, that has this worker ID. */
    public static int indexOfWorker(int worker, int count, IdLayout layout) {
        int placeInLane = worker - layout.maxWorkerId() - 1;
        return placeInLane < 0 ? worker % count : placeInLane / (layout.laneWorkers() / count);
    }

    /** Returns whether a leased worker ID, or a key's value, is this region's. */
    public boolean owns(long value) {
        return value % count == index;
    }

    /** Returns how far above {@code value} this region's next value lies, which is 0 if it owns that one. */
    public long distanceToOwn(long value) {
        return Math.floorMod(index - value, count);
    }

    /** Returns how many IDs of the lane this region has in each millisecond. */
    public long laneIdsPerMilli(IdLayout layout) {
        return (long) (layout.laneWorkers() / count) << layout.sequenceBits();
    }

    /** Returns this region's block of a range that spans the whole width of the lane. */
    public IdRange shareOfLane(IdRange lane, IdLayout layout) {
        if (count == 1 || lane.equals(IdRange.NONE)) {
            return lane;
        }
        long width = laneIdsPerMilli(layout);
        long regionBits = (count - 1) * width;
        long block = index * width;
        return new IdRange(
                lane.first() | block,
                (lane.last() & ~regionBits) | block,
                lane.mask() | regionBits,
                lane.owner() | block);
    }
}
