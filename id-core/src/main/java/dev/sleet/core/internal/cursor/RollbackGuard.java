package dev.sleet.core.internal.cursor;

import dev.sleet.core.ClockException;
import dev.sleet.core.RollbackPolicy;
import dev.sleet.core.internal.Timeline;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/** Holds the highest trusted wall reading, from which rollbacks are measured, and applies a policy's thresholds. */
public final class RollbackGuard {
    private static final AtomicLongFieldUpdater<RollbackGuard> HIGHEST =
            AtomicLongFieldUpdater.newUpdater(RollbackGuard.class, "highestMillis");

    private final RollbackPolicy policy;
    private volatile long highestMillis;

    public RollbackGuard(RollbackPolicy policy, long wallMillis) {
        this.policy = policy;
        this.highestMillis = wallMillis;
    }

    /** Read this before the wall clock, or another thread's later reading will look like a rollback. */
    public long highestMillis() {
        return highestMillis;
    }

    /** Records a trusted reading, and returns false if it is below the highest. */
    public boolean observe(long wallMillis) {
        long seen = highestMillis;
        while (wallMillis > seen && !HIGHEST.compareAndSet(this, seen, wallMillis)) {
            seen = highestMillis;
        }
        return wallMillis >= seen;
    }

    /** Measures from this reading again, although it may be lower, unless the highest reading has changed. */
    public void restartFrom(long wallMillis, long expectedHighestMillis) {
        HIGHEST.compareAndSet(this, expectedHighestMillis, wallMillis);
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
