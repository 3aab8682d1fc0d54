package dev.sleet.admin;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a key's settings fare under a workload, and what would do better.
 *
 * @param key the key's name
 * @param workload what was asked
 * @param latency how long the database took over a write to the key's row
 * @param today how the stored settings fare
 * @param proposed how the recommended settings fare
 * @param failoverGap null if the failover guard keeps no ceiling for the key
 * @param reasons sentences that explain the recommendation
 * @param problems sentences that say why it should not be stored
 * @param applied whether it was stored
 */
public record TuningReport(
        String key,
        Workload workload,
        Latency latency,
        Outcome today,
        Outcome proposed,
        @Nullable FailoverGap failoverGap,
        List<String> reasons,
        List<String> problems,
        boolean applied) {

    /**
     * The time of a transaction like a grant, over nine of them.
     *
     * @param median the middle one
     * @param slowest the worst, which the simulation uses
     */
    public record Latency(Duration median, Duration slowest) {}

    /**
     * The most values that one failover would skip, if this process is the key's only user.
     *
     * @param today with the stored settings
     * @param proposed with the recommended settings
     */
    public record FailoverGap(long today, long proposed) {}

    /**
     * One process from its start until its step has settled, simulated with the allocator's own rule for steps.
     *
     * @param minStep the setting that was simulated
     * @param maxStep likewise
     * @param prefetchAt likewise
     * @param segmentLifetime likewise
     * @param step the size that segments settled at
     * @param stalls how often callers had to wait in the first ten segments, other than for the first
     * @param grantsPerMinute once the step has adapted; for a job, over its run
     * @param outageSurvived at the worst moment, or null if the process never needs the database again
     * @param outageSurvivedWarm the same, once the step has adapted
     * @param idsLostPerRestart the most that was ever in memory; for a job, what was left at its end
     */
    public record Outcome(
            long minStep,
            long maxStep,
            double prefetchAt,
            Duration segmentLifetime,
            long step,
            int stalls,
            double grantsPerMinute,
            @Nullable Duration outageSurvived,
            @Nullable Duration outageSurvivedWarm,
            long idsLostPerRestart) {

        boolean survives(Duration outage) {
            return outageSurvived == null || outageSurvived.compareTo(outage) >= 0;
        }
    }
}
