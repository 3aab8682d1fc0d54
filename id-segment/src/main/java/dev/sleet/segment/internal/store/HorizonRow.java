package dev.sleet.segment.internal.store;

/**
 * A row of {@code id_horizon}: how far ahead of the clock a namespace's processes may be granted anything.
 *
 * @param longest the longest settings in use
 * @param safe what a replica is sure to allow for, until {@code longest} has aged
 */
public record HorizonRow(String namespace, Reach longest, long raisedAtMillis, Reach safe, long lastUsedMillis) {
    /** A lease horizon and a skew. The horizon is 0 for a process that takes no lease. */
    public record Reach(long horizonMillis, long skewMillis) {
        public Reach max(Reach other) {
            return new Reach(Math.max(horizonMillis, other.horizonMillis), Math.max(skewMillis, other.skewMillis));
        }

        public Reach min(Reach other) {
            return new Reach(Math.min(horizonMillis, other.horizonMillis), Math.min(skewMillis, other.skewMillis));
        }
    }
}
