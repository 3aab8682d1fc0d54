package dev.sleet.hybrid;

import dev.sleet.core.ClockException;
import dev.sleet.core.IdEvent;
import dev.sleet.core.RollbackPolicy;
import dev.sleet.core.internal.RollbackGuard;
import dev.sleet.core.internal.Timeline;
import dev.sleet.hybrid.ClockState.Reading;

/** Reads the wall clock, moves the {@link ClockState} on, and raises the alarms of each transition. */
@SuppressWarnings("ReferenceEquality") // An unchanged value is the same object.
final class ClockWatch implements ClockState.Context {
    private final Settings settings;
    private final Timeline timeline;
    private final ReferenceClock clocks;
    private final LeaseKeeper leases;
    private final RollbackGuard guard;
    private final Cell<ClockState> state;

    ClockWatch(Settings settings, ReferenceClock clocks, LeaseKeeper leases) {
        this.settings = settings;
        this.timeline = settings.timeline();
        this.clocks = clocks;
        this.leases = leases;
        this.guard = new RollbackGuard(
                settings.policy(), timeline, Math.min(settings.clock().millis(), clocks.now()));
        this.state = new Cell<>(new ClockState.Sound(timeline.nanoTime(), 0));
    }

    ClockState state() {
        return state.get();
    }

    /** Returns a reading of the wall clock that the state has taken into account. */
    long look(long lastIdTime) {
        while (true) {
            // The state is read first, so that no transition is made on a reading older than the state that it leaves.
            ClockState from = state.get();
            long highest = guard.highest();
            long before = timeline.nanoTime();
            long wall = settings.clock().millis();
            long after = timeline.nanoTime();
            clocks.compare(wall, before, after);
            Reading reading = judge(wall, highest, before, after);
            ClockState to = from.next(reading, wall, lastIdTime, after, this);
            if (to == from) {
                if (reading == Reading.GOOD) {
                    guard.observe(wall);
                }
                return wall;
            }
            if (from instanceof ClockState.Recovering && to instanceof ClockState.Sound) {
                guard.rebase(highest, wall);
            }
            if (state.compareAndSet(from, to)) {
                announce(from, to, highest - wall, wall - clocks.carried(after));
            }
        }
    }

    /** The reading is bracketed by {@code nanoTime}, so that a pause beside it cannot pass for a step of the clock. */
    private Reading judge(long wall, long highest, long before, long after) {
        if (wall - clocks.carried(after) > skewMillis()) {
            return Reading.FAR_AHEAD;
        }
        if (clocks.carried(before) - wall > skewMillis()) {
            return Reading.FAR_BEHIND;
        }
        return guard.isLarge(highest - wall) ? Reading.ROLLED_BACK : Reading.GOOD;
    }

    private void announce(ClockState from, ClockState to, long behind, long offset) {
        boolean began = from.cause() == Cause.NONE && to.cause() != Cause.NONE;
        boolean distrusted = to.cause() == Cause.CLOCK_DISTRUSTED && from.cause() != Cause.CLOCK_DISTRUSTED;
        if (began && guard.isLarge(behind)) {
            raise(IdEvent.Code.CLOCK_ROLLBACK, "The clock went back by " + behind + " ms. Check time sync.");
        }
        if (distrusted) {
            raise(
                    IdEvent.Code.CLOCK_DISTRUSTED,
                    "The clock is " + offset + " ms from the database's time, which IDs follow until it is put right.");
        }
        if (from.cause() != Cause.NONE && to.cause() == Cause.NONE) {
            raise(IdEvent.Code.CLOCK_RECOVERED, "The clock is trusted and has caught up.");
        }
        if (to instanceof ClockState.Doubted || ((began || distrusted) && !(from instanceof ClockState.Doubted))) {
            leases.askNow();
        }
    }

    /** Returns the highest trusted reading, to be passed to {@link #permits} with a reading taken after it. */
    long highest() {
        return guard.highest();
    }

    /** Returns whether the policy allows an ID at this reading. */
    boolean permits(long highestBefore, long wall) {
        boolean strict = settings.policy().kind() == RollbackPolicy.Kind.STRICT;
        return !strict || (state().cause() == Cause.NONE && !guard.forbids(behind(highestBefore, wall)));
    }

    /** Sleeps through part of a small rollback, or throws {@link ClockException}. */
    void waitOrRefuse(long highestBefore, long wall, long waitedNanos) {
        Cause cause = state().cause();
        if (cause != Cause.NONE) {
            throw new ClockException("rollbackPolicy=strict issues nothing until the clock is trusted and has caught up"
                    + " (cause=" + cause + ", skew=" + clocks.skew() + " ms). Check time sync, and retry.");
        }
        if (behind(highestBefore, wall) > 0) {
            guard.waitOut(behind(highestBefore, wall), waitedNanos);
        }
    }

    /** A recovery may have lowered the highest reading since it was read. */
    private long behind(long highestBefore, long wall) {
        return Math.min(highestBefore, guard.highest()) - wall;
    }

    @Override
    public long skewMillis() {
        return settings.skewMillis();
    }

    @Override
    public boolean holdsOff() {
        return settings.fallsBack();
    }

    @Override
    public boolean hasAsked(long since, long nanos) {
        return leases.hasAskedSince(since) || nanos - since >= settings.doubtNanos();
    }

    private void raise(IdEvent.Code code, String message) {
        settings.events().raise(code, message);
    }
}
