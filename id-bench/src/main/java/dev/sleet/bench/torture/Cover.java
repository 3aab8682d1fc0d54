package dev.sleet.bench.torture;

import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Tracks whether promise 3 covers a generator. A call is covered if the last reading before it, each one during it and
 * one just after it all say so.
 */
final class Cover {
    private static final long NOT_COVERED = Long.MAX_VALUE;

    private final LongSupplier idsPromised;
    private long since = NOT_COVERED;
    private long latest;

    Cover(LongSupplier idsPromised) {
        this.idsPromised = idsPromised;
    }

    /** Returns the cover of a generator, which promises a call of any size or none. */
    static Cover when(BooleanSupplier promisesAnId) {
        return new Cover(() -> promisesAnId.getAsBoolean() ? Long.MAX_VALUE : 0);
    }

    synchronized void read() {
        latest = idsPromised.getAsLong();
        since = latest > 0 ? Math.min(since, System.nanoTime()) : NOT_COVERED;
    }

    /** Returns whether a call that has just ended was covered. A batch that does not fit takes nothing, and is not. */
    synchronized boolean covered(long began, int count) {
        long before = latest;
        read();
        return since <= began && Math.min(before, latest) >= count;
    }
}
