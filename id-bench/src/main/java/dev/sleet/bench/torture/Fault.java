package dev.sleet.bench.torture;

import java.time.Duration;

/**
 * One entry of the schedule.
 *
 * @param after the time from the start of the fault before
 * @param node the first choice of node
 * @param amount the step of the clock, or the delay of a round trip
 */
record Fault(Kind kind, Duration after, int node, Duration length, Duration amount) {
    @Override
    public String toString() {
        return kind.label()
                + (amount.isZero() ? "" : ", by " + amount.toMillis() + " ms")
                + (length.isZero() ? "" : ", for " + length.toMillis() + " ms");
    }
}
