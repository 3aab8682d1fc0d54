package dev.sleet.segment.internal.grant;

import java.util.List;

/**
 * What a generator finds before it stores anything of its own.
 *
 * @param isRegistered whether the namespace has been stored; if so, it has the generator's layout
 * @param holders the latest holder of each worker ID that the layout allows
 */
public record Joined(ClockReading clock, boolean isRegistered, List<Holder> holders) {
    /** A process that holds or held a worker ID, and its time when it last renewed or released it. */
    public record Holder(int workerId, String name, long lastSeenMillis) {}
}
