package dev.sleet.hybrid.internal.lease;

import dev.sleet.core.internal.IdRange;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.hybrid.internal.clock.Moment;

/**
 * One worker ID for a span of milliseconds, as committed to the database.
 *
 * @param untilMillis the last millisecond
 * @param reserveFromMillis where the last tenth begins. The clock carries ID time no further, so the rest is left for
 *     counting on through an outage of any length
 */
public record Lease(int worker, IdRange range, long untilMillis, long reserveFromMillis) {

    /** Returns whether only the reserve is left. */
    public boolean isEnding(Moment now) {
        return Math.max(now.referenceMillis(), now.lastIdMillis()) >= reserveFromMillis;
    }

    public long idsInReserve(IdSpace space, long lastId) {
        return space.countAfter(space.workerRange(worker, reserveFromMillis + 1, untilMillis), lastId);
    }
}
