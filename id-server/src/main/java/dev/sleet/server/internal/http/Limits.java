package dev.sleet.server.internal.http;

import java.time.Duration;

/**
 * What clients can make the server hold. The standard values fit a heap of 128 MB together.
 *
 * @param connections the most open connections
 * @param idleTime how long a connection may go without a request
 * @param unsentBytes the most bytes of replies, over all connections, that clients have not read yet
 * @param waitingCalls the most calls that wait for the database or the clock
 * @param waitingCallsPerSource the same, for one key, one number or the generator
 */
public record Limits(
        int connections, Duration idleTime, long unsentBytes, int waitingCalls, int waitingCallsPerSource) {

    /**
     * A connection has one call waiting at most. So with twice as many places as connections, only clients that hang up
     * on their calls can fill them. The idle time is above the 600 s of the slowest load balancers, which should close first.
     */
    public static final Limits STANDARD = new Limits(2_000, Duration.ofSeconds(620), 16 << 20, 4_000, 1_000);

    /** Keeps a reply of IDs to 22 kB, and the event loop's work on it to some microseconds. */
    static final int COUNT = 1_000;

    /** Unless this is set, the operating system would hold megabytes of its own for each slow reader. */
    static final int SEND_BUFFER_BYTES = 65_536;

    static final int REQUEST_LINE_BYTES = 4_096;
    static final int HEADER_BYTES = 8_192;

    /** No route needs a body, but some clients send an empty object. */
    static final int BODY_BYTES = 1_024;

    public Limits withIdleTime(Duration time) {
        return new Limits(connections, time, unsentBytes, waitingCalls, waitingCallsPerSource);
    }
}
