package dev.sleet.hybrid.internal.runtime;

import dev.sleet.core.internal.Timeline;
import dev.sleet.core.internal.cursor.Cursor;
import dev.sleet.core.internal.cursor.CursorCalls;
import dev.sleet.core.internal.cursor.CursorSettings;
import dev.sleet.core.internal.cursor.Lifespan;
import dev.sleet.core.internal.cursor.RollbackGuard;
import dev.sleet.hybrid.HybridStatus;
import dev.sleet.hybrid.internal.Settings;
import dev.sleet.hybrid.internal.clock.ClockWatch;
import dev.sleet.hybrid.internal.clock.Moment;
import dev.sleet.hybrid.internal.clock.ReferenceClock;
import dev.sleet.hybrid.internal.lane.Lane;
import dev.sleet.hybrid.internal.lease.LeaseKeeper;
import dev.sleet.hybrid.internal.route.Parts;
import dev.sleet.hybrid.internal.route.Route;
import dev.sleet.hybrid.internal.route.RouteGuide;
import dev.sleet.hybrid.internal.route.Router;
import dev.sleet.hybrid.internal.route.StatusReader;
import dev.sleet.segment.internal.grant.Grants;
import dev.sleet.segment.internal.runtime.Lifecycle;
import dev.sleet.segment.internal.runtime.Transactions;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One running generator. It wires the parts together, keeps them going when nobody calls, and stops them. */
public final class Engine implements Lifecycle.Client {
    private final Settings settings;
    private final Lifecycle lifecycle;
    private final Grants.ForGenerator grants;
    private final Cursor cursor;
    private final Parts parts;
    private final Router router;
    private final RouteGuide guide;
    private final StatusReader statusReader;
    private final CursorCalls calls;

    /** Set once the first claim has been answered. No route is chosen before that. */
    private volatile @Nullable Future<?> timer;

    Engine(Settings settings, Grants.ForGenerator grants, ReferenceClock clocks, Lifespan lifespan, Cursor cursor) {
        this.settings = settings;
        this.lifecycle = settings.backend().lifecycle();
        this.grants = grants;
        Moment now = clocks.now();
        CursorSettings forCursor = settings.forCursor();
        this.cursor = cursor;
        RollbackGuard guard =
                new RollbackGuard(settings.policy(), cursor, Math.min(now.wallMillis(), now.referenceMillis()));
        LeaseKeeper leases = new LeaseKeeper(settings, grants, clocks, cursor, this::afterReply);
        Lane lane = new Lane(settings, grants, clocks, cursor, this::afterReply);
        this.parts = new Parts(cursor, lifespan, clocks, new ClockWatch(settings, clocks, guard, leases), leases, lane);
        this.router = new Router(settings, parts);
        this.guide = new RouteGuide(settings, parts, router);
        this.statusReader = new StatusReader(settings, parts, router, guide);
        this.calls = new CursorCalls(forCursor, cursor, guide, this::runAfter);
    }

    /** Claims a lease, or failing that a segment, and starts the timer. */
    void start() {
        settings.backend().transactions().await(parts.leases().start(), Transactions.REPLY_TIMEOUT);
        grants.whenLate(this::dropSegments);
        timer = lifecycle.register(this, settings.tick(), this::tick);
        Timeline timeline = settings.timeline();
        long startedAtNanos = timeline.nanoTime();
        Moment now = new Moment();
        while (true) {
            Future<?> reply = guide.nextReply();
            long waitedNanos = timeline.nanoTime() - startedAtNanos;
            Route route = router.update(now);
            if (!route.isEmpty()) {
                return;
            }
            timeline.await(reply, guide.nanosToWaitForRange(route, now, waitedNanos, Transactions.REPLY_TIMEOUT));
        }
    }

    private void tick() {
        parts.leases().sendIfDue();
        Moment now = new Moment();
        router.update(now);
        parts.lifespan().warnIfEndingSoon(now.referenceMillis());
        // A wall clock that has stopped would otherwise never be looked at again.
        cursor.recheck();
        calls.wake();
    }

    private void afterReply() {
        try {
            if (timer != null && !cursor.isClosed()) {
                router.update(new Moment());
            }
        } finally {
            guide.wakeWaitingCalls();
        }
    }

    /** The lease stays, unless a renewal finds that it has another owner. */
    private void dropSegments() {
        parts.lane().dropSegments();
        parts.leases().askNow();
        afterReply();
    }

    private void runAfter(long delayNanos, Runnable task) {
        var unused = lifecycle.runAfter(delayNanos, task);
    }

    @Override
    public CompletableFuture<?> stop() {
        cursor.close();
        return giveUp();
    }

    /** Stops for good as {@link #stop} does, but tells callers that a successor may follow. */
    public CompletableFuture<?> stopForSuspend() {
        cursor.close(Lifecycle::suspendedError);
        lifecycle.unregister(this);
        return giveUp();
    }

    private CompletableFuture<?> giveUp() {
        grants.leave();
        Future<?> running = timer;
        if (running != null) {
            running.cancel(false);
        }
        guide.wakeWaitingCalls();
        calls.wake();
        return parts.leases().release();
    }

    /** Stops issuing, and gives the release of the lease a second. */
    public void close() {
        lifecycle.stop(this);
    }

    public CursorCalls calls() {
        return calls;
    }

    public HybridStatus status() {
        return statusReader.read(calls.failedCalls());
    }
}
