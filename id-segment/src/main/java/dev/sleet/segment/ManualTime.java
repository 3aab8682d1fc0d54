package dev.sleet.segment;

import dev.sleet.core.internal.Require;
import dev.sleet.segment.internal.runtime.Backend;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import dev.sleet.segment.internal.store.memory.MemoryStore;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Time for tests. It drives all three clocks of generators built on {@link IdDatabase#inMemory(ManualTime)}: the wall
 * clock, the database's and {@code nanoTime}. It stands still until it is told to move, or a generator has to wait.
 */
public final class ManualTime {
    private final VirtualTimeline timeline;
    private final AtomicLong databaseStep = new AtomicLong();

    private ManualTime(Instant start) {
        this.timeline = new VirtualTimeline(start, 0);
    }

    /** Returns a time whose clocks agree on {@code start}. */
    public static ManualTime startingAt(Instant start) {
        return new ManualTime(Require.present("start", start));
    }

    /** Lets up to 30 days pass on all the clocks, and runs the renewals and other timers that fall due. */
    public void advance(Duration duration) {
        timeline.advance(Require.between("duration", duration, Duration.ZERO, Duration.ofDays(30))
                .toNanos());
    }

    /** Steps the wall clock alone. A negative step is a rollback. */
    public void stepWallClock(Duration step) {
        timeline.stepWallClock(step.toMillis());
    }

    /** Steps the database's clock alone. */
    public void stepDatabaseClock(Duration step) {
        databaseStep.addAndGet(step.toMillis());
    }

    /** Returns the wall clock, for the application's own code or a generator with a fixed worker ID. */
    public InstantSource wallClock() {
        return timeline.wallClock();
    }

    IdDatabase newDatabase() {
        InstantSource databaseClock = () -> Instant.ofEpochMilli(timeline.trueMillis() + databaseStep.get());
        return new Backend(new MemoryStore(databaseClock), timeline.forManyThreads(), timeline);
    }
}
