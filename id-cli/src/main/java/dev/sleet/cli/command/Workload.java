package dev.sleet.cli.command;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What one process asks of a key.
 *
 * @param rate IDs a second
 * @param survive the outage that it has to ride out
 * @param runsFor how long it lives, or null for a service
 */
record Workload(double rate, Duration survive, @Nullable Duration runsFor) {
    double idsIn(Duration time) {
        return rate * time.toMillis() / 1_000;
    }

    Duration timeFor(double ids) {
        return Duration.ofMillis((long) (ids * 1_000 / rate));
    }
}
