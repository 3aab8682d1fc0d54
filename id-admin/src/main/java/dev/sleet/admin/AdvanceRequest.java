package dev.sleet.admin;

import dev.sleet.core.internal.Require;
import dev.sleet.segment.internal.grant.Tuning;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a restore has lost, and so how far {@link IdAdmin#advance} has to go. Start from {@link #EMPTY}.
 *
 * <p>Given only the lost time, each key's margin comes from its own record of use. Given any figure of the load, all
 * margins come from those figures instead.
 *
 * @param lost the time from the backup, or the replica's last write, until the old database stopped
 * @param rate the highest rate of any key, in IDs a second over all processes
 * @param processes how many processes used a key in that time; each restart counts as one more
 * @param step the largest segment, if the application sets its own
 * @param margin an exact margin for each key, in place of the four figures above
 * @param keys the keys to raise alone, leaving lanes and workers as they are; empty for everything
 * @param leaseHorizon the largest of the generators' settings
 * @param maxClockSkew the largest of the generators' settings
 */
public record AdvanceRequest(
        @Nullable Duration lost,
        @Nullable Double rate,
        @Nullable Long processes,
        @Nullable Long step,
        @Nullable Long margin,
        List<String> keys,
        Duration leaseHorizon,
        Duration maxClockSkew) {

    /** Has no figures, and covers everything, for generators with the default settings. */
    public static final AdvanceRequest EMPTY =
            new AdvanceRequest(null, null, null, null, null, List.of(), Duration.ofMinutes(10), Duration.ofSeconds(10));

    /** Throws {@link IllegalArgumentException} if a figure is out of range, or two of them conflict. */
    public AdvanceRequest {
        Require.that(
                margin == null || (lost == null && rate == null && processes == null && step == null),
                "An exact margin replaces the lost time, the rate, the processes and the step. Give it, or them.");
        Require.that(lost == null || lost.compareTo(Duration.ZERO) > 0, "The lost time must be above 0.");
        Require.that(rate == null || rate > 0, "The rate must be above 0.");
        Require.between("processes", Objects.requireNonNullElse(processes, 1L), 1, 1_000_000_000);
        Tuning.checkStep("step", Objects.requireNonNullElse(step, 1L));
        Require.between("margin", Objects.requireNonNullElse(margin, 1L), 1, Long.MAX_VALUE);
        Require.between("leaseHorizon", leaseHorizon, Duration.ofMillis(100), Duration.ofDays(1));
        Require.between("maxClockSkew", maxClockSkew, Duration.ofMillis(100), Duration.ofDays(1));
        keys = List.copyOf(keys);
    }

    /** Returns this request with the lost time. */
    public AdvanceRequest withLost(Duration time) {
        return new AdvanceRequest(time, rate, processes, step, margin, keys, leaseHorizon, maxClockSkew);
    }

    /** Returns this request with figures of the load, which then replace each key's own record. */
    public AdvanceRequest withLoad(double idsPerSecond, long processCount) {
        return new AdvanceRequest(lost, idsPerSecond, processCount, step, margin, keys, leaseHorizon, maxClockSkew);
    }

    /** Returns this request with an exact margin. */
    public AdvanceRequest withMargin(long exact) {
        return new AdvanceRequest(lost, rate, processes, step, exact, keys, leaseHorizon, maxClockSkew);
    }

    /** Returns this request for the named keys alone. */
    public AdvanceRequest withKeys(List<String> names) {
        return new AdvanceRequest(lost, rate, processes, step, margin, names, leaseHorizon, maxClockSkew);
    }
}
