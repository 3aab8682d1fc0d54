package dev.sleet.hybrid.internal.clock;

import dev.sleet.hybrid.Cause;
import java.time.Duration;

/**
 * What a generator thinks of its wall clock. Each state is a pure function from what was just seen to the next state,
 * and returns itself while nothing changes.
 */
public sealed interface ClockState {

    /** How one reading of the wall clock compares with the highest before it, and with carried time. */
    enum Verdict {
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

    /**
     * What the transitions need besides the moment.
     *
     * @param skewMillis how far apart two clocks can be and still agree
     * @param longestDoubtNanos how long the database may take to confirm a leap forward
     * @param holdsOffRelapses whether a clock that failed again soon has to stay right for a while before it is believed
     */
    record Context(long skewMillis, long longestDoubtNanos, boolean holdsOffRelapses, TimeRequests database) {}

    ClockState next(Verdict verdict, Moment now, Context context);

    default Cause cause() {
        return Cause.NONE;
    }

    /** The clock is believed. If it fails within a minute, that is a relapse, and its recovery is held off. */
    record Sound(long sinceNanos, long relapseHoldOffNanos) implements ClockState {
        private static final long RELAPSE_WITHIN_NANOS = Duration.ofMinutes(1).toNanos();

        @Override
        public ClockState next(Verdict verdict, Moment now, Context context) {
            return switch (verdict) {
                case GOOD -> this;
                case ROLLED_BACK -> fail(Cause.CLOCK_ROLLBACK, now);
                case FAR_BEHIND -> fail(Cause.CLOCK_DISTRUSTED, now);
                case FAR_AHEAD -> new Doubted(this, now.nanos());
            };
        }

        Faulty fail(Cause cause, Moment now) {
            boolean isRelapse = now.nanos() - sinceNanos < RELAPSE_WITHIN_NANOS;
            return new Faulty(cause, now.lastIdMillis(), isRelapse ? relapseHoldOffNanos : 0);
        }
    }

    /** The clock leapt forward. It may be right, as after a suspend, so the database is being asked. */
    record Doubted(Sound before, long sinceNanos) implements ClockState {
        @Override
        public ClockState next(Verdict verdict, Moment now, Context context) {
            if (verdict != Verdict.FAR_AHEAD) {
                return before;
            }
            boolean isSettled = context.database().hasAskedSince(sinceNanos)
                    || now.nanos() - sinceNanos >= context.longestDoubtNanos();
            return isSettled ? before.fail(Cause.CLOCK_DISTRUSTED, now) : this;
        }
    }

    /** The clock is wrong. To recover, it has to pass the time of the last ID from before the fault. */
    record Faulty(Cause cause, long lastIdBeforeMillis, long holdOffNanos) implements ClockState {
        @Override
        public ClockState next(Verdict verdict, Moment now, Context context) {
            if (hasCaughtUp(verdict, now, context)) {
                return new Recovering(this, now.nanos());
            }
            Cause causeNow = verdict.isTrusted() ? Cause.CLOCK_ROLLBACK : Cause.CLOCK_DISTRUSTED;
            return causeNow == cause ? this : new Faulty(causeNow, lastIdBeforeMillis, holdOffNanos);
        }

        boolean hasCaughtUp(Verdict verdict, Moment now, Context context) {
            return verdict.isTrusted()
                    && now.wallMillis() > lastIdBeforeMillis
                    && now.lastIdMillis() - now.wallMillis() <= context.skewMillis();
        }
    }

    /** The clock has caught up, and has to stay so for the hold-off, which is nothing unless this was a relapse. */
    record Recovering(Faulty fault, long sinceNanos) implements ClockState {
        private static final long FIRST_HOLD_OFF_NANOS = Duration.ofSeconds(1).toNanos();
        private static final long LONGEST_HOLD_OFF_NANOS =
                Duration.ofSeconds(30).toNanos();

        @Override
        public ClockState next(Verdict verdict, Moment now, Context context) {
            if (!fault.hasCaughtUp(verdict, now, context)) {
                return fault;
            }
            if (context.holdsOffRelapses() && now.nanos() - sinceNanos < fault.holdOffNanos()) {
                return this;
            }
            long doubledNanos = Math.max(FIRST_HOLD_OFF_NANOS, 2 * fault.holdOffNanos());
            return new Sound(now.nanos(), Math.min(LONGEST_HOLD_OFF_NANOS, doubledNanos));
        }

        @Override
        public Cause cause() {
            return fault.cause();
        }
    }
}
