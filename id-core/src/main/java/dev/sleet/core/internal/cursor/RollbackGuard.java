package dev.sleet.core.internal.cursor;

import dev.sleet.core.ClockException;
import dev.sleet.core.RollbackPolicy;
import dev.sleet.core.internal.Timeline;

/** Measures rollbacks from the highest trusted wall reading, and applies a policy's thresholds to them. */
public final class RollbackGuard {
    private final RollbackPolicy policy;

    /** It keeps the highest reading, as the cursor has to raise that in every millisecond that it opens. */
    private final ClockGate gate;

    public RollbackGuard(RollbackPolicy policy, Cursor cursor, long wallMillis) {
        this.policy = policy;
        this.gate = cursor;
        gate.observeWall(wallMillis);
    }

    /** Read this before the wall clock, or another thread's later reading will look like a rollback. */
    public long highestMillis() {
        return gate.highestWallMillis();
    }

    /** Records a trusted reading. */
    public void observe(long wallMillis) {
        gate.observeWall(wallMillis);
    }

    /** Measures from this reading again, although it may be lower, unless the highest reading has changed. */
    public void restartFrom(long wallMillis, long expectedHighestMillis) {
        gate.replaceHighestWall(expectedHighestMillis, wallMillis);
    }

    public boolean isLarge(long behindMillis) {
        return behindMillis > policy.largeRollback().toMillis();
    }

    /** Returns whether the policy forbids an ID while the clock is this far behind. */
    public boolean forbids(long behindMillis) {
        return behindMillis > 0 && policy.kind() == RollbackPolicy.Kind.STRICT;
    }

    /**
     * Returns how long to sleep through a small rollback, for a call that had waited this long before it read the clock.
     *
     * @throws ClockException if the rollback is not small, or has outlasted the wait
     */
    public long nanosToWaitOut(long behindMillis, long waitedNanos) {
        long leftNanos = policy.smallRollback().toNanos() - waitedNanos;
        if (behindMillis > policy.smallRollback().toMillis() || leftNanos <= 0) {
            throw new ClockException("The clock is behind by " + behindMillis
                    + " ms, and rollbackPolicy=strict issues nothing until it has caught up. Retry then.");
        }
        return Math.min(leftNanos, behindMillis * Timeline.NANOS_PER_MILLI);
    }
}
