package dev.sleet.hybrid.internal.lane;

import dev.sleet.hybrid.internal.Settings;
import dev.sleet.hybrid.internal.clock.Moment;

/** The rules for how high in the lane a segment goes, and how long it is. */
public final class Placement {
    private final long skewMillis;

    /** A call waits this long, at most, for real time to bring its ID within the skew. */
    private final long longestCatchUpMillis;

    public Placement(Settings settings) {
        this.skewMillis = settings.skewMillis();
        this.longestCatchUpMillis = settings.callTimeout().toMillis() / 4;
    }

    /**
     * Returns the latest millisecond that may begin now, which keeps a burst or a jump to a segment within the allowed
     * skew. If the next ID has to be at {@code neededMillis} or later, and that is more than a short wait beyond the skew,
     * the ceiling gives way: IDs must rise and calls must succeed, even at the cost of true time.
     */
    public long ceilingMillis(long neededMillis, Moment now) {
        long ceilingMillis = now.carriedMillis() + skewMillis;
        return neededMillis - ceilingMillis > longestCatchUpMillis ? neededMillis + skewMillis : ceilingMillis;
    }

    /** Returns the first millisecond that a new segment may have. */
    long floorMillis(Moment now, long headStartMillis) {
        long lowestMillis = Math.max(earliestFreshMillis(now), now.lastIdMillis() + 1);
        // The lane is shared: a head start past the ceiling would push processes that cannot coast past it too.
        return Math.max(lowestMillis, Math.min(lowestMillis + headStartMillis, ceilingMillis(lowestMillis, now)));
    }

    /** A wall clock that is behind, but still trusted, is not followed all the way, as a segment also ages in use. */
    private long earliestFreshMillis(Moment now) {
        return Math.max(now.referenceMillis(), now.carriedMillis() - toleratedLagMillis());
    }

    /** Returns how far behind the latest clock a new segment may be placed. */
    long toleratedLagMillis() {
        return skewMillis / 4;
    }
}
