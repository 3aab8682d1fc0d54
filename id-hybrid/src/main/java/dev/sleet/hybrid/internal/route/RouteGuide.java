package dev.sleet.hybrid.internal.route;

import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.core.internal.cursor.Cursor;
import dev.sleet.core.internal.cursor.Guide;
import dev.sleet.hybrid.Mode;
import dev.sleet.hybrid.internal.AtomicValue;
import dev.sleet.hybrid.internal.Settings;
import dev.sleet.hybrid.internal.clock.ClockState;
import dev.sleet.hybrid.internal.clock.Moment;
import dev.sleet.hybrid.internal.lane.Placement;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Serves a call by the current route, or says what it has to wait for.
 *
 * <p>A call waits for the database in three cases, each with a deadline. The clock has leapt forward, and may be right.
 * The process was paused for so long that all it holds is stale. Or nothing is left in memory. Only the last can fail
 * the call.
 */
public final class RouteGuide implements Guide {
    private final Settings settings;
    private final IdSpace space;
    private final Parts parts;
    private final Cursor cursor;
    private final Router router;
    private final Placement placement;
    private final long uncheckedSkewMillis;
    private final AtomicValue<CompletableFuture<Boolean>> nextReply = new AtomicValue<>(new CompletableFuture<>());

    /** A call borrows this, and so allocates nothing unless another has it just then. */
    private final AtomicReference<@Nullable Moment> spareMoment = new AtomicReference<>(new Moment());

    public RouteGuide(Settings settings, Parts parts, Router router) {
        this.settings = settings;
        this.space = new IdSpace(settings.layout());
        this.parts = parts;
        this.cursor = parts.cursor();
        this.router = router;
        this.placement = new Placement(settings);
        this.uncheckedSkewMillis = new RouteRules(settings).uncheckedSkewMillis();
    }

    @Override
    public long attempt(long waitedNanos, Waiter waiter) {
        Moment spare = spareMoment.getAndSet(null);
        Moment now = spare != null ? spare : new Moment();
        try {
            return attempt(now, waitedNanos, waiter);
        } finally {
            spareMoment.set(now);
        }
    }

    private long attempt(Moment now, long waitedNanos, Waiter waiter) {
        // Taken before the route, so that a reply which comes in between ends the wait at once.
        CompletableFuture<?> reply = nextReply();
        Route route = router.update(now);
        ClockState clock = parts.watch().state();
        long doubtNanos = doubtLeftNanos(route, clock, now);
        if (doubtNanos > 0 && waitedNanos < settings.longestDoubtNanos()) {
            waiter.await(reply, Math.min(doubtNanos, settings.longestDoubtNanos() - waitedNanos));
        } else if (isExhausted(route, now)) {
            throw parts.lifespan().exhausted();
        } else if (!parts.watch().permitsIssuing(clock, now)) {
            waiter.sleep(parts.watch().nanosToWaitOut(clock, now, waitedNanos));
        } else if (route.isEmpty()) {
            waiter.await(reply, nanosToWaitForRange(route, now, waitedNanos, settings.callTimeout()));
        } else {
            long id = issue(route, now);
            // During a doubt, or while the clock may have stopped, every other call has to look for itself.
            boolean isSettled = doubtNanos <= 0 && now.carriedMillis() - now.referenceMillis() <= uncheckedSkewMillis;
            if (id > Cursor.NO_ID && isSettled) {
                cursor.keepOpenAt(now.wallMillis());
            }
            return id;
        }
        return Cursor.NO_ID;
    }

    private long issue(Route route, Moment now) {
        long neededMillis =
                Math.max(now.lastIdMillis(), space.timeOf(route.range().first()));
        long ceilingMillis = placement.ceilingMillis(neededMillis, now);
        if (route.mode() == Mode.SEGMENT) {
            return cursor.nextInLane(route.range(), now.wallMillis(), ceilingMillis, now.nanos());
        }
        long clockMillis = Math.min(now.referenceMillis(), route.followUntilMillis());
        return cursor.nextOnLease(route.range(), clockMillis, ceilingMillis, now.nanos());
    }

    /** Returns how much longer calls should wait for the database to settle what time it is. */
    private long doubtLeftNanos(Route route, ClockState clock, Moment now) {
        long sinceNanos;
        if (clock instanceof ClockState.Doubted doubted) {
            sinceNanos = doubted.sinceNanos();
        } else if (route.stale() && failureOfSupply(route) == null) {
            sinceNanos = route.sinceNanos();
        } else {
            return 0;
        }
        return settings.longestDoubtNanos() - (now.nanos() - sinceNanos);
    }

    boolean isExhausted(Route route, Moment now) {
        return parts.lifespan().isOver(now.referenceMillis())
                || (route.isEmpty() && now.lastIdMillis() >= space.lastTime());
    }

    /**
     * Returns how long to wait, on an empty route, before trying again.
     *
     * @param waitedNanos as it stood before the route was found empty, so that a pause since then cannot fail the call
     * @throws IdException if the patience has run out, or no retry can bring a segment
     */
    @SuppressWarnings("ReferenceEquality")
    public long nanosToWaitForRange(Route route, Moment now, long waitedNanos, Duration patience) {
        long leftNanos = patience.toNanos() - waitedNanos;
        IdException cause = failureOfSupply(route);
        if (cause != null && !cause.isRetryable() && cause == parts.lane().failure()) {
            throw cause;
        }
        if (leftNanos <= 0) {
            throw nothingInMemory(patience, cause);
        }
        parts.leases().sendIfDue();
        long untilFetchNanos = parts.lane().nanosUntilNextFetch(now);
        return untilFetchNanos > 0 ? Math.min(leftNanos, untilFetchNanos) : leftNanos;
    }

    private UnavailableException nothingInMemory(Duration patience, @Nullable IdException cause) {
        String lease = parts.leases().state().lease() == null ? "no lease is held" : "the lease's reserve is spent";
        String noReply = parts.lane().isSaturated()
                ? "The fleet wants more IDs than the segment lane holds; retry."
                : "The database has not answered yet; retry.";
        return new UnavailableException(
                "No ID within " + patience.toMillis() + " ms: " + lease + ", and no segment is in memory. "
                        + (cause == null ? noReply : cause.getMessage()),
                cause);
    }

    /** Returns why the request that would improve on this route last failed, if it did. */
    @Nullable
    IdException failureOfSupply(Route route) {
        return route.mode() == Mode.SEGMENT
                ? parts.lane().failure()
                : parts.leases().failure();
    }

    /** Returns a future that the next {@link #wakeWaitingCalls} completes. */
    public CompletableFuture<?> nextReply() {
        return nextReply.get();
    }

    public void wakeWaitingCalls() {
        nextReply.getAndUpdate(done -> new CompletableFuture<>()).complete(true);
    }
}
