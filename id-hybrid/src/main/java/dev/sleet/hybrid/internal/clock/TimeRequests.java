package dev.sleet.hybrid.internal.clock;

/** Asks the database for its time, which then reaches the {@link ReferenceClock}. */
public interface TimeRequests {

    /** Sends a request now, or as soon as the one under way has ended. It does not wait. */
    void askNow();

    /** Returns whether a request that was sent at or after this {@code nanoTime} has ended, however it did. */
    boolean hasAskedSince(long nanos);
}
