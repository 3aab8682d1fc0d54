package dev.sleet.segment.internal.grant;

/**
 * How much a key is being used.
 *
 * @param idsPerSecond the latest rate, in which a burst counts as if spread over a second
 * @param lastingIdsPerSecond the latest rate that was measured over a second or more
 * @param recentIds how many IDs were used over about the last two segments
 */
public record Demand(double idsPerSecond, double lastingIdsPerSecond, long recentIds) {
    public static final Demand NONE = new Demand(0, 0, 0);
}
