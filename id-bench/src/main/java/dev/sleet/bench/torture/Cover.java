package dev.sleet.bench.torture;

import java.util.function.BooleanSupplier;

/**
 * Tracks whether promise 3 covers a generator. A call is covered if the last reading before it, each one during it and
 * one just after it all say so.
 */
final class Cover {
    private static final long NOT_COVERED = Long.MAX_VALUE;

    private final BooleanSupplier promisesAnId;
    private long since = NOT_COVERED;

    Cover(BooleanSupplier promisesAnId) {
        this.promisesAnId = promisesAnId;
    }

    synchronized void read() {
        since = promisesAnId.getAsBoolean() ? Math.min(since, System.nanoTime()) : NOT_COVERED;
    }

    /** Returns whether a call that has just ended was covered. */
    synchronized boolean covered(long began) {
        read();
        return since <= began;
    }
}
