package dev.sleet.hybrid.internal.clock;

import dev.sleet.core.ClockException;
import dev.sleet.core.IdEvent;
import dev.sleet.core.RollbackPolicy;
import dev.sleet.core.internal.Durations;
import dev.sleet.core.internal.cursor.RollbackGuard;
import dev.sleet.hybrid.Cause;
import dev.sleet.hybrid.internal.AtomicValue;
import dev.sleet.hybrid.internal.Settings;
import dev.sleet.hybrid.internal.clock.ClockState.Verdict;

/** Reads the wall clock, moves the {@link ClockState} on, and raises the alarms of each transition. */
@SuppressWarnings("ReferenceEquality") // An unchanged value is the same object.
public final class ClockWatch {
    private final Settings settings;
    private final ReferenceClock clocks;
    private final RollbackGuard guard;
    private final ClockState.Context context;
    private final AtomicValue<ClockState> state;

    public ClockWatch(Settings settings, ReferenceClock clocks, RollbackGuard guard, TimeRequests database) {
        this.settings = settings;
        this.clocks = clocks;
        this.guard = guard;
        this.context = new ClockState.Context(
                settings.skewMillis(), settings.longestDoubtNanos(), settings.fallsBack(), database);
        this.state = new AtomicValue<>(new ClockState.Sound(settings.timeline().nanoTime(), 0));
    }

    public ClockState state() {
        return state.get();
    }

    /** Reads the clocks into a moment whose last ID is set, and returns the state once it has taken them into account. */
    public ClockState update(Moment now) {
        while (true) {
            // The state is read first, so that no transition is made on a reading older than the state that it leaves.
            ClockState from = state.get();
            now.setHighestWall(guard.highestMillis());
            clocks.read(now);
            clocks.reportLeap();
            Verdict verdict = judge(now);
            ClockState to = from.next(verdict, now, context);
            if (to == from) {
                if (verdict == Verdict.GOOD) {
                    guard.observe(now.wallMillis());
                }
                return to;
            }
            if (isRecovery(from, to)) {
                guard.restartFrom(now.wallMillis(), now.highestWallMillis());
            }
            if (state.compareAndSet(from, to)) {
                announce(from, to, now);
            }
        }
    }

    /** Returns what {@link #update} would, short of asking the database. It changes nothing but the moment. */
    public ClockState peek(Moment now) {
        ClockState from = state.get();
        now.setHighestWall(guard.highestMillis());
        clocks.peek(now);
        while (true) {
            ClockState to = from.next(judge(now), now, context);
            if (to == from) {
                return to;
            }
            if (isRecovery(from, to)) {
                now.setHighestWall(now.wallMillis());
            }
            from = to;
        }
    }

    private static boolean isRecovery(ClockState from, ClockState to) {
        return from instanceof ClockState.Recovering && to instanceof ClockState.Sound;
    }

    /** Time that passed while the wall clock was being read, as in a pause, is never held against that clock. */
    private Verdict judge(Moment now) {
        if (now.wallMillis() - now.carriedMillis() > context.skewMillis()) {
            return Verdict.FAR_AHEAD;
        }
        if (now.carriedBeforeWallMillis() - now.wallMillis() > context.skewMillis()) {
            return Verdict.FAR_BEHIND;
        }
        return guard.isLarge(now.highestWallMillis() - now.wallMillis()) ? Verdict.ROLLED_BACK : Verdict.GOOD;
    }

    private void announce(ClockState from, ClockState to, Moment now) {
        long behindMillis = now.highestWallMillis() - now.wallMillis();
        boolean faultBegan = from.cause() == Cause.NONE && to.cause() != Cause.NONE;
        boolean distrustBegan = to.cause() == Cause.CLOCK_DISTRUSTED && from.cause() != Cause.CLOCK_DISTRUSTED;
        if (faultBegan && guard.isLarge(behindMillis)) {
            raise(
                    IdEvent.Code.CLOCK_ROLLBACK,
                    "The clock went back by " + Durations.measured(behindMillis) + ". Check time sync.");
        }
        if (distrustBegan) {
            raise(
                    IdEvent.Code.CLOCK_DISTRUSTED,
                    "The clock is " + Durations.aheadOrBehind(now.wallMillis() - now.carriedMillis())
                            + " the database's time, which IDs follow until it is put right.");
        }
        if (from.cause() != Cause.NONE && to.cause() == Cause.NONE) {
            raise(IdEvent.Code.CLOCK_RECOVERED, "The clock is trusted and has caught up.");
        }
        boolean hasJustAsked = from instanceof ClockState.Doubted;
        if (to instanceof ClockState.Doubted || ((faultBegan || distrustBegan) && !hasJustAsked)) {
            context.database().askNow();
        }
    }

    /** Returns whether the rollback policy allows an ID at this moment. */
    public boolean permitsIssuing(ClockState clock, Moment now) {
        boolean isStrict = settings.policy().kind() == RollbackPolicy.Kind.STRICT;
        return !isStrict || (clock.cause() == Cause.NONE && !guard.forbids(behindMillis(now)));
    }

    /**
     * Returns how long a call that the policy does not permit should sleep.
     *
     * @throws ClockException unless the clock is only a little behind
     */
    public long nanosToWaitOut(ClockState clock, Moment now, long waitedNanos) {
        if (clock.cause() != Cause.NONE) {
            throw new ClockException("rollbackPolicy=strict issues nothing until the clock is trusted and has caught up"
                    + " (cause=" + clock.cause() + ", skew=" + clocks.skewMillis(now)
                    + " ms). Check time sync, and retry.");
        }
        long behindMillis = behindMillis(now);
        return behindMillis > 0 ? guard.nanosToWaitOut(behindMillis, waitedNanos) : 0;
    }

    /** A recovery may have lowered the highest reading since the moment was read. */
    private long behindMillis(Moment now) {
        return Math.min(now.highestWallMillis(), guard.highestMillis()) - now.wallMillis();
    }

    private void raise(IdEvent.Code code, String message) {
        settings.events().raise(code, settings.subject(), message);
    }
}
