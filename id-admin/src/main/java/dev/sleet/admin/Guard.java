package dev.sleet.admin;

import dev.sleet.segment.GuardStatus;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The failover guard, as the database records it.
 *
 * @param state whether a failover would be noticed and covered
 * @param generation how many times the guard has fenced
 * @param lastChange when it last found another server, or lost writes; null if it never has
 * @param fencePending whether this is a new server that has granted nothing yet; its first grant will fence it
 * @param uncoveredKeys the first 100 of the keys that could repeat a value if a failover lost writes now
 */
public record Guard(
        GuardStatus.State state,
        long generation,
        @Nullable Instant lastChange,
        boolean fencePending,
        List<String> uncoveredKeys) {}
