package dev.sleet.segment.internal.store;

/**
 * A row of {@code id_ceiling}. Its values are positions of the counter, so each is the first value beyond the bound.
 *
 * @param generation the generation in which the counter last granted
 * @param uncoveredUntilMillis until then, the counter is above what a replica is sure to have
 */
public record CeilingRow(String name, long generation, Bound bound, long uncoveredUntilMillis, Use use) {
    /**
     * Where the counter jumps to after a failover.
     *
     * @param headroom how far above the counter the ceiling was put
     * @param safeValue an earlier ceiling, which limits grants until this one has aged
     */
    public record Bound(long ceiling, long headroom, long raisedAtMillis, long safeValue) {}

    /** The counter was at {@code windowValue} when the window began, and had risen by {@code earlier} in the one before. */
    public record Use(long windowStartMillis, long windowValue, long earlier) {}
}
