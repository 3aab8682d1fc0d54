package dev.sleet.core;

import dev.sleet.core.internal.Require;
import java.time.Duration;

/**
 * What a generator does when the wall clock is behind its highest trusted reading. No policy can repeat an ID.
 *
 * @param kind which of the three behaviours applies
 * @param smallRollback the longest rollback that the strict policy waits out: 5 ms unless set, 1 s at most
 * @param largeRollback the rollback beyond which an alarm is raised: 1 s unless set, 1 day at most
 */
public record RollbackPolicy(Kind kind, Duration smallRollback, Duration largeRollback) {

    /** The three behaviours, each described at its factory method. */
    public enum Kind {
        /** See {@link RollbackPolicy#fallback()}. */
        FALLBACK,
        /** See {@link RollbackPolicy#strict()}. */
        STRICT,
        /** See {@link RollbackPolicy#carry()}. */
        CARRY
    }

    /** Creates a policy, or throws {@link IllegalArgumentException} if a threshold is out of range. */
    public RollbackPolicy {
        Require.present("kind", kind);
        Require.between("smallRollback", smallRollback, Duration.ZERO, Duration.ofSeconds(1));
        Require.between("largeRollback", largeRollback, smallRollback, Duration.ofDays(1));
    }

    /**
     * Counts on from the last ID, and after a large rollback, or while the clock is distrusted, raises an alarm and
     * issues from database segments. The default of the hybrid generator.
     */
    public static RollbackPolicy fallback() {
        return withDefaults(Kind.FALLBACK);
    }

    /**
     * Waits out a small rollback, and otherwise throws {@link ClockException} until the clock has caught up. The default
     * with a fixed worker ID.
     */
    public static RollbackPolicy strict() {
        return withDefaults(Kind.STRICT);
    }

    /** Always counts on from the last ID under the same worker ID. A large rollback also raises an alarm. */
    public static RollbackPolicy carry() {
        return withDefaults(Kind.CARRY);
    }

    /** Returns this behaviour with other thresholds. */
    public RollbackPolicy withThresholds(Duration smallRollback, Duration largeRollback) {
        return new RollbackPolicy(kind, smallRollback, largeRollback);
    }

    private static RollbackPolicy withDefaults(Kind kind) {
        return new RollbackPolicy(kind, Duration.ofMillis(5), Duration.ofSeconds(1));
    }
}
