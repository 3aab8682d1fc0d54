package dev.sleet.segment;

import dev.sleet.core.IdEvent;
import java.time.Duration;
import java.util.Map;

/**
 * How a database has been answering since it was opened.
 *
 * @param breaker the state of the circuit breaker
 * @param grants how many segments have been granted, for keys and lanes
 * @param grantTime the total time that those grants took, queueing included
 * @param events how many events of each code this database's generators and allocators have raised; a code that has
 *     not occurred is absent
 * @param guard the failover guard
 */
public record DatabaseStatus(
        Breaker breaker, long grants, Duration grantTime, Map<IdEvent.Code, Long> events, GuardStatus guard) {
    /** Copies the map. */
    public DatabaseStatus {
        events = Map.copyOf(events);
    }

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
