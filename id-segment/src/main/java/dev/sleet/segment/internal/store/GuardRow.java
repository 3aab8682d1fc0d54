package dev.sleet.segment.internal.store;

import dev.sleet.core.internal.Region;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one row of {@code id_guard}.
 *
 * @param server the identity of the server that last granted; null before the first use
 * @param generation how many fences there have been
 * @param fencedAtMillis the database's time at the latest of them
 * @param changesMillis the times of the last three changes of server, the latest first; 0 where there was none
 */
public record GuardRow(
        @Nullable String server, long generation, long fencedAtMillis, List<Long> changesMillis, Settings settings) {
    /** The row as the migration writes it. */
    public static final GuardRow NEW =
            new GuardRow(null, 0, 0, List.of(0L, 0L, 0L), new Settings(true, Duration.ofMinutes(1), Region.WHOLE));

    private static final long SETTLING_MILLIS = Duration.ofMinutes(10).toMillis();

    /** What an operator sets for the whole database. */
    public record Settings(boolean enabled, Duration maxLostTime, Region region) {}

    public long lastChangeMillis() {
        return changesMillis.get(0);
    }

    /** Returns how many of the last three changes of server came at or after a time. */
    public long changesSince(long millis) {
        return changesMillis.stream()
                .filter(change -> change > 0 && change >= millis)
                .count();
    }

    /** Returns whether all three changes were in the last ten minutes, which no series of real failovers explains. */
    public boolean keepsChanging(long nowMillis) {
        return changesMillis.stream().allMatch(change -> Math.abs(nowMillis - change) < SETTLING_MILLIS);
    }

    public GuardRow on(@Nullable String newServer) {
        return new GuardRow(newServer, generation, fencedAtMillis, changesMillis, settings);
    }

    public GuardRow changedAt(long millis) {
        List<Long> changes = List.of(millis, changesMillis.get(0), changesMillis.get(1));
        return new GuardRow(server, generation, fencedAtMillis, changes, settings);
    }

    public GuardRow fencedAt(long millis, long newGeneration) {
        return new GuardRow(server, newGeneration, millis, changesMillis, settings);
    }

    public GuardRow with(Settings newSettings) {
        return new GuardRow(server, generation, fencedAtMillis, changesMillis, newSettings);
    }
}
