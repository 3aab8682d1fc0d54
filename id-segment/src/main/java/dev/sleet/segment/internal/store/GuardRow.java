package dev.sleet.segment.internal.store;

import dev.sleet.core.internal.Region;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one row of {@code id_guard}.
 *
 * @param identity the server's name as Sleet 0.2.0 computes it; null before the first use
 * @param generation how many fences there have been
 * @param fencedAtMillis the database's time at the latest of them
 * @param changesMillis the times of the last three changes of server, the latest first, which Sleet 0.2.0 goes by
 */
public record GuardRow(
        @Nullable String identity, long generation, long fencedAtMillis, List<Long> changesMillis, Settings settings) {
    /** The row as the migration writes it. */
    public static final GuardRow NEW =
            new GuardRow(null, 0, 0, List.of(0L, 0L, 0L), new Settings(true, Duration.ofMinutes(1), Region.WHOLE));

    /** What an operator sets for the whole database. */
    public record Settings(boolean enabled, Duration maxLostTime, Region region) {}

    public GuardRow on(@Nullable String newIdentity) {
        return new GuardRow(newIdentity, generation, fencedAtMillis, changesMillis, settings);
    }

    /** Returns the row after a fence, which may belong to the same change of server as the last one. */
    public GuardRow fencedAt(long millis, long newGeneration, boolean isAnotherChange) {
        List<Long> earlier = isAnotherChange ? changesMillis.subList(0, 2) : changesMillis.subList(1, 3);
        return new GuardRow(identity, newGeneration, millis, List.of(millis, earlier.get(0), earlier.get(1)), settings);
    }

    public GuardRow with(Settings newSettings) {
        return new GuardRow(identity, generation, fencedAtMillis, changesMillis, newSettings);
    }
}
