package dev.sleet.testkit;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/** The system clock plus an offset, which any thread may change. It keeps running between steps. */
public final class SteppedClock implements InstantSource {
    private final AtomicLong offsetMillis = new AtomicLong();

    /** Moves the clock by whole milliseconds: forward, or back if the amount is negative. */
    public void step(Duration amount) {
        offsetMillis.addAndGet(amount.toMillis());
    }

    /** Puts the clock right. */
    public void reset() {
        offsetMillis.set(0);
    }

    @Override
    public long millis() {
        return System.currentTimeMillis() + offsetMillis.get();
    }

    @Override
    public Instant instant() {
        return Instant.now().plusMillis(offsetMillis.get());
    }
}
