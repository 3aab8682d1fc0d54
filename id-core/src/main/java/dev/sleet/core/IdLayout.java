package dev.sleet.core;

import dev.sleet.core.internal.Region;
import dev.sleet.core.internal.Require;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * How an ID divides into time, worker and sequence, from the high bits to the low.
 *
 * @param epoch the instant of time 0: a whole millisecond in the years 1970 to 9999
 * @param timeBits bits for the milliseconds since the epoch, 8 to 50
 * @param workerBits bits for the worker ID, 1 to 20
 * @param sequenceBits bits for the count within a millisecond, 2 to 30; the three widths add up to 63 at most
 * @param laneWorkers how many of the top worker IDs form the segment lane: a power of two, at most half of all
 *     workers, or 0 for a layout that only generators with a fixed worker ID use
 */
public record IdLayout(Instant epoch, int timeBits, int workerBits, int sequenceBits, int laneWorkers) {

    private static final Instant LATEST_EPOCH = Instant.parse("9999-12-31T00:00:00Z");

    /** For new systems: 41/10/12 bits from 2025, with the top 32 workers as the lane. */
    public static final IdLayout DEFAULT = new IdLayout(Instant.ofEpochMilli(1735689600000L), 41, 10, 12, 32);

    /** For tables that hold Twitter, Leaf, Hutool or MyBatis-Plus IDs: as {@link #DEFAULT}, from their epoch. */
    public static final IdLayout TWITTER = new IdLayout(Instant.ofEpochMilli(1288834974657L), 41, 10, 12, 32);

    /** For IDs that JavaScript reads as numbers: 41/6/6 bits, so below 2^53, with the top 8 workers as the lane. */
    public static final IdLayout JS_SAFE = new IdLayout(DEFAULT.epoch(), 41, 6, 6, 8);

    /** Creates a custom layout, or throws {@link IllegalArgumentException} if a part is out of range. */
    public IdLayout {
        Require.present("epoch", epoch);
        Require.that(
                !epoch.isBefore(Instant.EPOCH)
                        && !epoch.isAfter(LATEST_EPOCH)
                        && epoch.equals(epoch.truncatedTo(ChronoUnit.MILLIS)),
                "epoch=%s must be a whole millisecond in the years 1970 to 9999",
                epoch);
        Require.between("timeBits", timeBits, 8, 50);
        Require.between("workerBits", workerBits, 1, 20);
        Require.between("sequenceBits", sequenceBits, 2, 30);
        Require.that(
                timeBits + workerBits + sequenceBits <= 63,
                "timeBits=%s, workerBits=%s and sequenceBits=%s must add up to 63 at most, so that IDs are positive",
                timeBits,
                workerBits,
                sequenceBits);
        Require.that(
                Integer.bitCount(laneWorkers) <= 1 && laneWorkers >= 0 && laneWorkers < 1 << workerBits,
                "laneWorkers=%s must be 0 or a power of two up to %s",
                laneWorkers,
                1 << (workerBits - 1));
    }

    /** Returns this layout with every worker ID open to processes. A hybrid generator cannot use the result. */
    public IdLayout withoutLane() {
        return new IdLayout(epoch, timeBits, workerBits, sequenceBits, 0);
    }

    /** Returns the highest worker ID that a process can have. Those above it are the segment lane. */
    public int maxWorkerId() {
        return (1 << workerBits) - laneWorkers - 1;
    }

    /** Returns the last millisecond that the time bits can hold. */
    public Instant lastInstant() {
        return epoch.plusMillis((1L << timeBits) - 1);
    }

    /**
     * Splits an ID into its parts.
     *
     * @throws IllegalArgumentException if the ID is negative or has more bits than this layout
     */
    public DecodedId decode(long id) {
        if (id >>> (timeBits + timeShift()) != 0) {
            throw new IllegalArgumentException(
                    "id=" + id + " must be between 0 and " + highestId(lastInstant()) + " to be of the layout " + this);
        }
        int worker = (int) (id >> sequenceBits) & ((1 << workerBits) - 1);
        int sequence = (int) id & ((1 << sequenceBits) - 1);
        return new DecodedId(epoch.plusMillis(id >> timeShift()), worker, sequence, worker > maxWorkerId());
    }

    /**
     * Returns the index of the region that issued an ID, where the ID space is split among {@code count} regions. The
     * answer means nothing for an ID from before the split.
     *
     * @throws IllegalArgumentException if the ID is not of this layout, or the count is not a power of two from 2 up to
     *     {@link #laneWorkers()}
     */
    public int regionOf(long id, int count) {
        Region.checkCount(count, this);
        return Region.indexOfWorker(decode(id).worker(), count, this);
    }

    /**
     * Returns the lowest ID of the millisecond that holds {@code time}, as the lower bound of a range query.
     *
     * @throws IllegalArgumentException if the layout cannot hold the time
     */
    public long lowestId(Instant time) {
        if (time.isBefore(epoch) || !time.isBefore(lastInstant().plusMillis(1))) {
            throw new IllegalArgumentException(
                    "time=" + time + " must be between " + epoch + " and " + lastInstant() + " to fit the layout");
        }
        return (time.toEpochMilli() - epoch.toEpochMilli()) << timeShift();
    }

    /**
     * Returns the highest ID of the millisecond that holds {@code time}, as the inclusive upper bound of a range query.
     *
     * @throws IllegalArgumentException if the layout cannot hold the time
     */
    public long highestId(Instant time) {
        return lowestId(time) | ((1L << timeShift()) - 1);
    }

    private int timeShift() {
        return workerBits + sequenceBits;
    }

    @Override
    public String toString() {
        return timeBits + "/" + workerBits + "/" + sequenceBits + " from " + epoch + " with a lane of " + laneWorkers;
    }
}
