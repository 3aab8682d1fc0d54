package dev.sleet.hybrid;

import dev.sleet.core.IdEvent;
import dev.sleet.core.internal.Events;

/**
 * Decides which clock to believe. <em>Carried time</em> is the database's clock as of the last moment that the wall clock
 * agreed with it, moved on by {@code nanoTime}. <em>Reference time</em> is the wall clock while that agrees with carried
 * time, and otherwise carried time. So it takes two clocks to move reference time by more than the allowed skew.
 */
@SuppressWarnings("ReferenceEquality") // An unchanged value is the same object.
final class ReferenceClock {
    private static final long NOTABLE_SKEW_MILLIS = 1_000;

    private final Settings settings;
    private final long skew;
    private final Cell<Witnesses> witnesses;
    private final Events.Condition databaseJumped = new Events.Condition();
    private final Events.Condition skewed = new Events.Condition();

    private record Witnesses(ClockReading database, ClockReading carried) {
        boolean favorDatabase(long wall, long nanos, long skew) {
            boolean carriedAgrees = Math.abs(wall - carried.at(nanos)) <= skew;
            return Math.abs(wall - database.at(nanos)) <= (carriedAgrees ? skew / 2 : skew);
        }
    }

    ReferenceClock(Settings settings, ClockReading database, ClockReading carried) {
        this.settings = settings;
        this.skew = settings.skewMillis();
        this.witnesses = new Cell<>(new Witnesses(database, carried));
        // A disagreement at start has an alarm of its own.
        databaseJumped.begins(!agree(database.at(carried.nanos()), carried.millis()));
    }

    /**
     * Moves carried time to the database's clock if the wall clock agrees with that. While it also agrees with carried
     * time, the agreement has to be close, or a drifting database would drag carried time to where a right wall clock
     * is distrusted. The wall clock was read between the two values of {@code nanoTime} and has to agree at both, or a
     * pause could make a wrong database look right.
     */
    void compare(long wall, long before, long after) {
        Witnesses seen = witnesses.get();
        if (seen.database() != seen.carried()
                && seen.favorDatabase(wall, before, skew)
                && seen.favorDatabase(wall, after, skew)) {
            witnesses.compareAndSet(seen, new Witnesses(seen.database(), seen.database()));
        }
    }

    long carried(long nanos) {
        return witnesses.get().carried().at(nanos);
    }

    long reference(long wall, long carried) {
        return agree(wall, carried) ? wall : carried;
    }

    /** Reads the clocks, and returns reference time. */
    long now() {
        long wall = settings.clock().millis();
        return reference(wall, carried(settings.timeline().nanoTime()));
    }

    /** Reads the clocks, and returns the wall clock minus the database's. */
    long skew() {
        return settings.clock().millis()
                - witnesses.get().database().at(settings.timeline().nanoTime());
    }

    void accept(ClockReading database) {
        witnesses.update(seen -> new Witnesses(database, seen.carried()));
        long before = settings.timeline().nanoTime();
        compare(settings.clock().millis(), before, settings.timeline().nanoTime());
    }

    /** Raises the events that the latest reading of the database's clock calls for. */
    void report() {
        long wall = settings.clock().millis();
        long nanos = settings.timeline().nanoTime();
        long database = witnesses.get().database().at(nanos);
        long carried = carried(nanos);
        if (databaseJumped.begins(!agree(database, carried) && !agree(database, wall))) {
            settings.events()
                    .raise(
                            IdEvent.Code.DATABASE_CLOCK_JUMPED,
                            "The database's clock moved by " + (database - carried)
                                    + " ms, and is being ignored. Check its time sync.");
        }
        if (skewed.begins(Math.abs(wall - database) > NOTABLE_SKEW_MILLIS)) {
            settings.events()
                    .raise(
                            IdEvent.Code.CLOCK_SKEW,
                            "The wall clock is " + (wall - database)
                                    + " ms from the database's. Check time sync on both.");
        }
    }

    private boolean agree(long one, long other) {
        return Math.abs(one - other) <= skew;
    }
}
