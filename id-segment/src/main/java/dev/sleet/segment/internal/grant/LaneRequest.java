package dev.sleet.segment.internal.grant;

/**
 * A request for a segment of the lane. Its times are those of {@code sentAtNanos}, and the ledger moves them on by however
 * long the request has waited.
 *
 * @param floorMillis the earliest millisecond that the segment may have
 * @param latestMillis the later of reference time and carried time, against which the lane's lead is measured
 * @param pacing the pacing as of the last grant, which was placed at {@code lastPlacedAtNanos}
 */
public record LaneRequest(
        long sentAtNanos,
        long floorMillis,
        long referenceMillis,
        long latestMillis,
        double idsPerSecond,
        LanePacing pacing,
        long lastPlacedAtNanos) {}
