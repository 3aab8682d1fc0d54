package dev.sleet.hybrid;

import dev.sleet.core.internal.IdRange;
import dev.sleet.core.internal.IdSpace;

/**
 * One worker ID for a span of milliseconds, as committed to the database.
 *
 * @param until the last millisecond
 * @param reserveFrom where the last tenth begins. The clock carries ID time no further, so the rest is left for counting
 *     on through an outage of any length
 */
record Lease(int worker, IdRange range, long until, long reserveFrom) {

    long reserveLeft(IdSpace space, long last) {
        return space.countAfter(space.workerRange(worker, reserveFrom + 1, until), last);
    }
}
