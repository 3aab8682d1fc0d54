package dev.sleet.testkit;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for another process, for long enough that a busy machine is not taken for a fault. */
public final class Patience {
    private static final Duration LIMIT = Duration.ofMinutes(2);
    private static final long POLL_MILLIS = 100;

    private Patience() {}

    /** Returns once the condition holds, or throws {@link IllegalStateException} after two minutes. */
    public static void await(String what, BooleanSupplier condition) {
        long beganNanos = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - beganNanos > LIMIT.toNanos()) {
                throw new IllegalStateException("Waited " + LIMIT.toSeconds() + " s for " + what + ".");
            }
            try {
                Thread.sleep(POLL_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException("Interrupted while waiting for " + what, e);
            }
        }
    }
}
