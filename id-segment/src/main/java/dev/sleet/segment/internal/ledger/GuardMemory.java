package dev.sleet.segment.internal.ledger;

import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.GuardStatus;
import dev.sleet.segment.internal.store.GuardReading;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** What one process remembers of the failover guard, across all of its generators and allocators on a database. */
public final class GuardMemory {
    private final Timeline timeline;
    private final AtomicLong highestGeneration = new AtomicLong();
    private final AtomicBoolean warnedOfNoGuard = new AtomicBoolean();
    private final Map<String, Long> uncoveredUntilNanos = new ConcurrentHashMap<>();
    private volatile GuardStatus.State state = GuardStatus.State.NOT_CHECKED;

    public GuardMemory(Timeline timeline) {
        this.timeline = timeline;
    }

    public GuardStatus status() {
        long nanos = timeline.nanoTime();
        long uncovered = uncoveredUntilNanos.values().stream()
                .filter(until -> until - nanos > 0)
                .count();
        return new GuardStatus(state, highestGeneration.get(), (int) uncovered);
    }

    long highestGeneration() {
        return highestGeneration.get();
    }

    /** Takes note of what a transaction found, once it has committed. */
    void remember(GuardReading guard) {
        highestGeneration.accumulateAndGet(guard.generation(), Math::max);
        state = guard.state();
        if (!uncoveredUntilNanos.isEmpty()) {
            long nanos = timeline.nanoTime();
            uncoveredUntilNanos.values().removeIf(until -> until - nanos <= 0);
        }
    }

    /** Returns true to the first caller only. */
    boolean shouldWarnOfNoGuard() {
        return warnedOfNoGuard.compareAndSet(false, true);
    }

    /** Notes that a key is uncovered for this much longer, and returns whether that is news. */
    boolean uncover(String key, long forMillis) {
        return uncoveredUntilNanos.put(key, timeline.nanoTime() + TimeUnit.MILLISECONDS.toNanos(forMillis)) == null;
    }
}
