package dev.sleet.hybrid.internal.clock;

import dev.sleet.core.IdEvent;
import dev.sleet.core.internal.Durations;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Timeline;
import dev.sleet.hybrid.internal.AtomicValue;
import dev.sleet.hybrid.internal.Settings;
import dev.sleet.segment.internal.grant.ClockReading;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Decides which clock to believe. <em>Carried time</em> is the database's clock as of the last moment that the wall clock
 * agreed with it, moved on by {@code nanoTime}. <em>Reference time</em> is the wall clock while that agrees with carried
 * time, and otherwise carried time. So it takes two clocks to move reference time by more than the allowed skew.
 */
@SuppressWarnings("ReferenceEquality") // An unchanged value is the same object.
public final class ReferenceClock {
    /** Working time sync keeps clocks far closer than this. */
    private static final long NOTABLE_SKEW_MILLIS = 1_000;

    private final Settings settings;
    private final Timeline timeline;
    private final long skewMillis;
    private final AtomicValue<Readings> readings;
    private final AtomicLong unreportedLeapMillis = new AtomicLong();
    private final Events.Condition databaseJumped = new Events.Condition();
    private final Events.Condition skewed = new Events.Condition();

    /**
     * @param database the latest reading of the database's clock
     * @param carried the reading that carried time runs from
     * @param confirmed false only for a guess, made at a start when the two clocks disagreed
     */
    private record Readings(ClockReading database, ClockReading carried, boolean confirmed) {}

    public ReferenceClock(Settings settings, ClockReading database, ClockReading carried, boolean clocksAgree) {
        this.settings = settings;
        this.timeline = settings.timeline();
        this.skewMillis = settings.skewMillis();
        this.readings = new AtomicValue<>(new Readings(database, carried, clocksAgree));
        // A disagreement at start has an alarm of its own.
        databaseJumped.begins(!agree(database.millisAt(carried.nanos()), carried.millis()));
    }

    /** Reads the clocks into a new moment. It changes nothing. */
    public Moment now() {
        Moment now = new Moment();
        peek(now);
        return now;
    }

    /** Reads the clocks as {@link #read} would, but changes nothing. */
    void peek(Moment now) {
        readWall(now);
        Readings seen = readings.get();
        now.setCarried(shouldCarryDatabase(seen, now) ? seen.database() : seen.carried(), skewMillis);
    }

    /** Reads the clocks, and carries the database's latest reading from now on if the wall clock agrees with it. */
    void read(Moment now) {
        readWall(now);
        Readings seen = readings.get();
        if (shouldCarryDatabase(seen, now)
                && readings.compareAndSet(seen, new Readings(seen.database(), seen.database(), true))) {
            long movedMillis =
                    seen.database().millisAt(now.nanos()) - seen.carried().millisAt(now.nanos());
            if (seen.confirmed() && movedMillis > skewMillis) {
                unreportedLeapMillis.set(movedMillis);
            }
        }
        now.setCarried(readings.get().carried(), skewMillis);
    }

    private void readWall(Moment now) {
        now.setWall(timeline.nanoTime(), settings.clock().millis(), timeline.nanoTime());
    }

    /** The clocks have to agree on both sides of the wall reading, or a pause could make a wrong database look right. */
    private boolean shouldCarryDatabase(Readings seen, Moment now) {
        return seen.database() != seen.carried()
                && favorsDatabase(seen, now.wallMillis(), now.nanosBeforeWall())
                && favorsDatabase(seen, now.wallMillis(), now.nanos());
    }

    /**
     * While the wall clock still agrees with carried time, it has to be within half the skew of the database. Otherwise a
     * drifting database would drag carried time to where a right wall clock is distrusted.
     */
    private boolean favorsDatabase(Readings seen, long wallMillis, long nanos) {
        long allowedMillis = agree(wallMillis, seen.carried().millisAt(nanos)) ? skewMillis / 2 : skewMillis;
        return Math.abs(wallMillis - seen.database().millisAt(nanos)) <= allowedMillis;
    }

    /** Returns the wall clock minus the database's. */
    public long skewMillis(Moment now) {
        return now.wallMillis() - readings.get().database().millisAt(now.nanos());
    }

    /** Takes in a new reading of the database's clock. It raises no event. */
    public void accept(ClockReading database) {
        readings.getAndUpdate(seen -> new Readings(database, seen.carried(), seen.confirmed()));
        read(new Moment());
    }

    /** Raises the events that the latest reading of the database's clock calls for. */
    public void report() {
        reportLeap();
        Moment now = now();
        long skew = skewMillis(now);
        long jumpMillis = now.wallMillis() - skew - now.carriedMillis();
        if (databaseJumped.begins(Math.abs(jumpMillis) > skewMillis && Math.abs(skew) > skewMillis)) {
            raise(
                    IdEvent.Code.DATABASE_CLOCK_JUMPED,
                    "The database's clock moved " + (jumpMillis < 0 ? "back" : "ahead") + " by "
                            + Durations.measured(Math.abs(jumpMillis))
                            + ", and is being ignored. Check its time sync.");
        }
        if (skewed.begins(Math.abs(skew) > NOTABLE_SKEW_MILLIS)) {
            raise(
                    IdEvent.Code.CLOCK_SKEW,
                    "The wall clock is " + Durations.aheadOrBehind(skew) + " the database's. Check time sync on both.");
        }
    }

    /** Two clocks that agree are believed. But they may be one clock, and then only {@code nanoTime} shows its leap. */
    void reportLeap() {
        long leapMillis = unreportedLeapMillis.get();
        if (leapMillis != 0 && unreportedLeapMillis.compareAndSet(leapMillis, 0)) {
            raise(
                    IdEvent.Code.CLOCK_LEAPT,
                    "The wall clock and the database's both leapt " + Durations.measured(leapMillis)
                            + " ahead, and IDs follow them."
                            + " That is right if this machine was suspended. Otherwise check time sync: a database on"
                            + " the same host shares its clock.");
        }
    }

    private boolean agree(long oneMillis, long otherMillis) {
        return Math.abs(oneMillis - otherMillis) <= skewMillis;
    }

    private void raise(IdEvent.Code code, String message) {
        String subject = code == IdEvent.Code.DATABASE_CLOCK_JUMPED ? IdEvent.DATABASE : settings.subject();
        settings.events().raise(code, subject, message);
    }
}
