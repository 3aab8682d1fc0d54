package dev.sleet.core.internal;

import java.time.InstantSource;
import java.util.concurrent.Future;
import java.util.random.RandomGenerator;

/**
 * A process's view of time and chance, and its ways to wait. A simulation supplies its own, and so drives the real
 * code. Waits are short and bounded, so they outlast an interrupt and leave the flag set.
 */
public interface Timeline {
    long NANOS_PER_MILLI = 1_000_000;

    static Timeline system() {
        return SystemTimeline.INSTANCE;
    }

    InstantSource wallClock();

    long nanoTime();

    /** Returns a source of chance for the calling thread. */
    RandomGenerator random();

    /** Waits for about this long. It may return early. */
    void sleep(long nanos);

    /** Waits until the future is done, however it ends, or until the time is up. */
    void await(Future<?> future, long nanos);
}
