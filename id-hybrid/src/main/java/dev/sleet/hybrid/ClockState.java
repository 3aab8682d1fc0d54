package dev.sleet.hybrid;

import java.time.Duration;

/**
 * What a generator thinks of its wall clock. Each state is a pure function from what was just seen to the next state,
 * and returns itself while nothing changes.
 */
sealed interface ClockState {

    /** How one reading of the wall clock compares with the highest before it, and with carried time. */
    enum Reading {
        GOOD,
        /** Trusted, but behind the highest reading by more than the policy's large threshold. */
        ROLLED_BACK,
        /** Behind carried time by more than the allowed skew. */
        FAR_BEHIND,
        /** Ahead of carried time by more than the allowed skew. */
        FAR_AHEAD;

        boolean isTrusted() {
            return this == GOOD || this == ROLLED_BACK;
        }
    }

    /** The facts that change rarely. */
    interface Context {
        long skewMillis();

        boolean holdsOff();

        /** Returns whether the wait for the database's time, begun at {@code since}, is over for any reason. */
        boolean hasAsked(long since, long nanos);
    }

    ClockState next(Reading reading, long wall, long lastIdTime, long nanos, Context context);

    default Cause cause() {
        return Cause.NONE;
    }

    /** The clock has been believed from {@code since}. A relapse within a minute is held off for {@code holdOff}. */
    record Sound(long since, long holdOff) implements ClockState {
        private static final long RELAPSE_NANOS = Duration.ofMinutes(1).toNanos();

        @Override
        public ClockState next(Reading reading, long wall, long lastIdTime, long nanos, Context context) {
            return switch (reading) {
                case GOOD -> this;
                case ROLLED_BACK -> fail(Cause.CLOCK_ROLLBACK, lastIdTime, nanos);
                case FAR_BEHIND -> fail(Cause.CLOCK_DISTRUSTED, lastIdTime, nanos);
                case FAR_AHEAD -> new Doubted(this, nanos);
            };
        }

        Faulty fail(Cause cause, long lastIdTime, long nanos) {
            return new Faulty(cause, lastIdTime, nanos - since < RELAPSE_NANOS ? holdOff : 0);
        }
    }

    /** The clock leapt forward. It may be right, as after a suspend, so the database is being asked. */
    record Doubted(Sound before, long since) implements ClockState {
        @Override
        public ClockState next(Reading reading, long wall, long lastIdTime, long nanos, Context context) {
            if (reading != Reading.FAR_AHEAD) {
                return before;
            }
            return context.hasAsked(since, nanos) ? before.fail(Cause.CLOCK_DISTRUSTED, lastIdTime, nanos) : this;
        }
    }

    /** The clock is wrong, and has to pass {@code timeAtFault}, the time of the last ID from before. */
    record Faulty(Cause cause, long timeAtFault, long holdOff) implements ClockState {
        @Override
        public ClockState next(Reading reading, long wall, long lastIdTime, long nanos, Context context) {
            if (hasCaughtUp(reading, wall, lastIdTime, context)) {
                return new Recovering(this, nanos);
            }
            Cause now = reading.isTrusted() ? Cause.CLOCK_ROLLBACK : Cause.CLOCK_DISTRUSTED;
            return now == cause ? this : new Faulty(now, timeAtFault, holdOff);
        }

        boolean hasCaughtUp(Reading reading, long wall, long lastIdTime, Context context) {
            return reading.isTrusted() && wall > timeAtFault && lastIdTime - wall <= context.skewMillis();
        }
    }

    /** The clock has caught up, and has to stay so for the hold-off, which is nothing unless this was a relapse. */
    record Recovering(Faulty fault, long since) implements ClockState {
        private static final long FIRST_HOLD_OFF = Duration.ofSeconds(1).toNanos();
        private static final long LONGEST_HOLD_OFF = Duration.ofSeconds(30).toNanos();

        @Override
        public ClockState next(Reading reading, long wall, long lastIdTime, long nanos, Context context) {
            if (!fault.hasCaughtUp(reading, wall, lastIdTime, context)) {
                return fault;
            }
            if (context.holdsOff() && nanos - since < fault.holdOff()) {
                return this;
            }
            return new Sound(nanos, Math.min(LONGEST_HOLD_OFF, Math.max(FIRST_HOLD_OFF, 2 * fault.holdOff())));
        }

        @Override
        public Cause cause() {
            return fault.cause();
        }
    }
}
