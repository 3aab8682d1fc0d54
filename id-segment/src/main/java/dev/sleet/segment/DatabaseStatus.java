package dev.sleet.segment;

import java.time.Duration;

/**
 * How a database has been answering since it was opened.
 *
 * @param breaker the state of the circuit breaker
 * @param grants how many segments have been granted, for keys and lanes
 * @param grantTime the total time that those grants took, queueing included
 */
public record DatabaseStatus(Breaker breaker, long grants, Duration grantTime) {

    /** The states of the circuit breaker. */
    public enum Breaker {
        /** Requests go through. */
        CLOSED,
        /** A trial request may go through. */
        HALF_OPEN,
        /** Requests have been failing, and are refused for a second. */
        OPEN
    }
}
