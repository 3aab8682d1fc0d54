package dev.sleet.admin;

import dev.sleet.segment.GuardStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The failover guard, as the database records it.
 *
 * @param state whether a failover would be noticed, and whether grants are paused
 * @param lastCause the restart or change behind the latest pause, as a sentence; null if there has been none
 * @param lostTime the span of commits that this may have lost; null if it was only a restart
 * @param generation how many times the guard has fenced
 * @param lastChange when it last fenced, for another server, lost writes or an advance; null if it never has
 * @param fencePending whether the server has changed and no process has fenced it yet; the next to connect will
 * @param uncoveredKeys the first 100 of the keys that are past what a failover is sure to allow for
 */
public record Guard(
        GuardStatus.State state,
        @Nullable String lastCause,
        @Nullable Duration lostTime,
        long generation,
        @Nullable Instant lastChange,
        boolean fencePending,
        List<String> uncoveredKeys) {}
