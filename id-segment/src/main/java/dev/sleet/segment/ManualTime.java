package dev.sleet.segment;

import dev.sleet.core.internal.Require;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import dev.sleet.segment.internal.store.memory.MemoryStore;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Time for tests. It drives all three clocks of generators built on {@link IdDatabase#inMemory(ManualTime)}: the wall
 * clock, the database's and {@code nanoTime}. It stands still until it is told to move, or a generator has to wait.
 */
public final class ManualTime {
    private final VirtualTimeline timeline;
    private final AtomicLong databaseStep = new AtomicLong();

    private final List<MemoryStore> stores = new CopyOnWriteArrayList<>();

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

    /** Begins an outage: every request to a database on this time fails, until {@link #startDatabase()}. */
    public void stopDatabase() {
        stores.forEach(store -> store.setReachable(false));
    }

    /** Ends an outage. The database has lost nothing. */
    public void startDatabase() {
        stores.forEach(store -> store.setReachable(true));
    }

    /**
     * Replaces the database with a replica that lacks its latest commits, as an automatic failover does, and ends any
     * outage. As in production, the failover guard then pauses grants for about 5 s of this time, which a {@code build()}
     * waits out.
     *
     * @param lost how much of this time's past is forgotten, up to an hour
     */
    public void failOverDatabase(Duration lost) {
        Require.between("lost", lost, Duration.ZERO, MemoryStore.LONGEST_LOSS);
        stores.forEach(store -> store.failOver(lost));
        startDatabase();
    }

    IdDatabase newDatabase() {
        InstantSource databaseClock = () -> Instant.ofEpochMilli(timeline.trueMillis() + databaseStep.get());
        MemoryStore store = MemoryStore.withReplica(databaseClock, timeline::trueMillis);
        stores.add(store);
        return new Backend(store, timeline.forManyThreads(), timeline);
    }
}
