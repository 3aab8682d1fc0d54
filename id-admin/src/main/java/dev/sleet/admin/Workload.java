package dev.sleet.admin;

import dev.sleet.core.internal.Require;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What one process asks of a key.
 *
 * @param rate its peak, in IDs a second
 * @param survive the database outage that it has to ride out, up to a day
 * @param runsFor how long a job lives, up to a day; null for a service
 */
public record Workload(
        double rate, Duration survive, @Nullable Duration runsFor) {
    /** Throws {@link IllegalArgumentException} if a figure is out of range. */
    public Workload {
        Require.that(rate >= 0.001 && rate <= 1e8, "rate=%s must be from 0.001 to 100,000,000 IDs a second", rate);
        Require.between("survive", survive, Duration.ofMillis(1), Duration.ofDays(1));
        if (runsFor != null) {
            Require.between("runsFor", runsFor, Duration.ofMillis(1), Duration.ofDays(1));
        }
    }

    double idsIn(Duration time) {
        return rate * time.toMillis() / 1_000;
    }

    Duration timeFor(double ids) {
        return Duration.ofMillis((long) (ids * 1_000 / rate));
    }
}
