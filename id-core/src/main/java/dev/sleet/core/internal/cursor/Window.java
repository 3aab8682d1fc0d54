package dev.sleet.core.internal.cursor;

/**
 * A guide's decision, made ahead of time: while the wall clock shows a time in this window, IDs come from this worker at
 * that time. Every millisecond of the window must be granted to the worker.
 *
 * <p>A reading in the window can still be wrong, as when the process was paused and its clock was set back meanwhile. So
 * the window also says where the wall clock should stand against {@code nanoTime}.
 *
 * @param workerBits the worker ID, at its place in an ID
 * @param firstMillis the earliest reading of the wall clock, which is not negative
 * @param lastMillis the latest
 * @param offsetNanos the wall clock minus {@code nanoTime}, when the wall clock is right
 * @param toleranceNanos how far from that it may be
 */
public record Window(long workerBits, long firstMillis, long lastMillis, long offsetNanos, long toleranceNanos) {
    /** Holds no reading, so that the guide is asked in every millisecond. */
    public static final Window SHUT = new Window(0, 1, 0, 0, 0);
}
