package dev.sleet.core.internal;

import dev.sleet.core.ClockException;
import dev.sleet.core.RollbackPolicy;
import java.util.concurrent.atomic.AtomicLong;

/** Holds the highest trusted wall reading, from which rollbacks are measured, and applies a policy's thresholds. */
public final class RollbackGuard {
    private final RollbackPolicy policy;
    private final Timeline timeline;
    private final AtomicLong highest;

    public RollbackGuard(RollbackPolicy policy, Timeline timeline, long wall) {
        this.policy = policy;
        this.timeline = timeline;
        this.highest = new AtomicLong(wall);
    }

    /** Read this before the wall clock, or another thread's later reading will look like a rollback. */
    public long highest() {
        return highest.get();
    }

    /** Records a trusted reading. */
    public void observe(long wall) {
        long seen = highest.get();
        while (wall > seen && !highest.compareAndSet(seen, wall)) {
            seen = highest.get();
        }
    }

    /** Measures from {@code wall} again, although it may be lower, unless the highest reading has changed. */
    public void rebase(long expectedHighest, long wall) {
        highest.compareAndSet(expectedHighest, wall);
    }

    public boolean isLarge(long behindMillis) {
        return behindMillis > policy.largeRollback().toMillis();
    }

    /** Returns whether the policy forbids an ID while the clock is this far behind. */
    public boolean forbids(long behindMillis) {
        return behindMillis > 0 && policy.kind() == RollbackPolicy.Kind.STRICT;
    }

    /**
     * Sleeps through part of a small rollback, for a call that had waited this long before it read the clock.
     *
     * @throws ClockException if the rollback is not small, or has outlasted the wait
     */
    public void waitOut(long behindMillis, long waitedNanos) {
        long left = policy.smallRollback().toNanos() - waitedNanos;
        if (behindMillis > policy.smallRollback().toMillis() || left <= 0) {
            throw new ClockException("The clock is behind by " + behindMillis
                    + " ms, and rollbackPolicy=strict issues nothing until it has caught up. Retry then.");
        }
        timeline.sleep(Math.min(left, behindMillis * Timeline.NANOS_PER_MILLI));
    }
}
