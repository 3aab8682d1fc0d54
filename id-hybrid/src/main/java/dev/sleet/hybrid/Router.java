package dev.sleet.hybrid;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Cursor;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.core.internal.Lifespan;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.runtime.Lifecycle;
import dev.sleet.segment.internal.runtime.Transactions;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Chooses the range that each millisecond's IDs come from. */
@SuppressWarnings("ReferenceEquality") // An unchanged value is the same object.
final class Router implements Cursor.Guide, Lifecycle.Client {

    /*
     * Safety and choice are kept apart.
     *
     * Safety is the cursor's. It holds the last ID in one atomic word, and publishes each new ID by a compare-and-set,
     * only if it is larger and lies in a range that the database has committed to this process. A lease and a lane
     * segment are both such ranges, and they stay ours for ever: a later holder of the worker ID starts above the end
     * of our lease, and the lane's counter only rises. So a thread may act on a route, a lease or a clock reading that
     * is an hour old. If the word has moved, its compare-and-set fails; if not, its ID is still unique and rising. That
     * is why a switch of mode needs no lock and no fence, and why nothing in this class can cause a duplicate. The one
     * time that a range shrinks is the release, which comes after the word has been closed, and keeps all that the word
     * had reached.
     *
     * Choice is this class's, and decides only whether IDs are available and true to time. The first call in each
     * millisecond of the wall clock comes here, as does one that finds its millisecond full; all others add one to the
     * word and return. A timer and each reply from the database come here too, so that a generator with no callers
     * keeps up. Each of them runs steer(): the ClockWatch judges the wall clock, the RouteRules choose between the
     * lease and the lane, and the LeaseKeeper and the Lane start any request that is due. Requests run on the database's
     * threads, and none is waited for there.
     *
     * The clock's state and the route are immutable values, each behind one atomic reference. A thread reads the value
     * first and the facts second, so it never replaces a decision with one made on older facts, and the thread whose
     * compare-and-set wins raises the event, once. While nothing changes, nothing is allocated.
     *
     * A caller waits for the database in three cases, each with a deadline: the clock has leapt forward and may be
     * right; the process was paused so long that all it holds is stale; or nothing is left in memory. Only the last
     * can fail the call.
     */

    private final Settings settings;
    private final Timeline timeline;
    private final IdSpace space;
    private final Lifespan lifespan;
    private final ReferenceClock clocks;
    private final RouteRules rules;
    private final Cursor cursor;
    private final LeaseKeeper leases;
    private final Lane lane;
    private final ClockWatch watch;
    private final Cell<Route> route;
    private final Cell<CompletableFuture<Boolean>> reply = new Cell<>(new CompletableFuture<>());
    private final Map<Cause, Long> switches = new ConcurrentHashMap<>();
    private final Events.Condition onReserve = new Events.Condition();
    private volatile @Nullable Future<?> timer;

    Router(Settings settings, ReferenceClock clocks, Lifespan lifespan, long firstTime) {
        this.settings = settings;
        this.timeline = settings.timeline();
        this.space = new IdSpace(settings.layout());
        this.lifespan = lifespan;
        this.clocks = clocks;
        this.rules = new RouteRules(settings);
        this.cursor = new Cursor(settings.forCursor(), firstTime, this);
        this.leases = new LeaseKeeper(settings, clocks, this::lastIdTime, this::onReply);
        this.lane = new Lane(settings, clocks, this::lastIdTime, this::onReply);
        this.watch = new ClockWatch(settings, clocks, leases);
        this.route = new Cell<>(Route.UNSET);
    }

    Cursor cursor() {
        return cursor;
    }

    /** Claims a lease, or failing that a segment, and starts the timer. */
    void start() {
        settings.backend().transactions().await(leases.start(), Transactions.REPLY_TIMEOUT);
        timer = settings.backend().lifecycle().register(this, settings.tick(), this::tick);
        long startedAt = timeline.nanoTime();
        while (true) {
            Future<?> nextReply = reply.get();
            long waited = timeline.nanoTime() - startedAt;
            steer();
            if (!route.get().isEmpty()) {
                return;
            }
            awaitRange(nextReply, waited, Transactions.REPLY_TIMEOUT);
        }
    }

    @Override
    public long attempt(Cursor cursor, long waited) {
        Future<?> nextReply = reply.get();
        long highest = watch.highest();
        long wall = steer();
        Route taken = route.get();
        long nanos = timeline.nanoTime();
        long carried = clocks.carried(nanos);
        long reference = clocks.reference(wall, carried);
        long last = cursor.last();
        long doubt = doubtLeft(taken, nanos);

        if (doubt > 0 && waited < settings.doubtNanos()) {
            await(nextReply, Math.min(doubt, settings.doubtNanos() - waited));
        } else if (isExhausted(taken, last, reference)) {
            throw lifespan.exhausted();
        } else if (!watch.permits(highest, wall)) {
            watch.waitOrRefuse(highest, wall, waited);
        } else if (taken.isEmpty()) {
            awaitRange(nextReply, waited, settings.callTimeout());
        } else if (space.hasRoom(taken.range(), last)) {
            long clockTime = Math.min(reference, taken.followUntil());
            long ceiling =
                    rules.ceiling(space.timeOf(Math.max(last, taken.range().first())), carried);
            // Other calls must still look for themselves during a wait that this one has had its share of, and while
            // a clock that may have stopped is about to be distrusted.
            boolean holds = doubt <= 0 && carried - reference <= settings.skewMillis() * 4 / 5;
            return cursor.advance(last, taken.range(), clockTime, ceiling, holds ? wall : Cursor.NEVER, nanos);
        }
        return Cursor.RETRY;
    }

    /** Brings the clock's state and the route up to date, and returns the wall clock reading that it went by. */
    private long steer() {
        while (true) {
            Route from = route.get();
            long last = cursor.last();
            long wall = watch.look(space.timeOf(last));
            long nanos = timeline.nanoTime();
            long carried = clocks.carried(nanos);
            long reference = clocks.reference(wall, carried);
            long now = Math.max(reference, carried);
            Cause fault = watch.state().cause();
            Lease lease = leases.lease();

            Route to = rules.snowflake(from, fault, lease, last, reference, nanos);
            if (to == null) {
                LaneSegment segment = lane.current(last, now, rules.ceiling(space.timeOf(last), carried), nanos);
                to = rules.fallback(from, fault, lease, segment, last, reference, carried, nanos);
            }
            if (to == from || take(from, to)) {
                resupply(to, lease != null && rules.isEnding(lease, last, reference), last, now, nanos);
                return wall;
            }
        }
    }

    private boolean take(Route from, Route to) {
        if (!route.compareAndSet(from, to)) {
            return false;
        }
        cursor.recheck();
        if (to.mode() != from.mode() && from != Route.UNSET) {
            switches.merge(to.cause(), 1L, Long::sum);
            raise(IdEvent.Code.MODE_CHANGED, "went from " + from.mode() + " to " + to.mode() + ", cause=" + to.cause());
        }
        return true;
    }

    private void resupply(Route taken, boolean leaseIsEnding, long last, long now, long nanos) {
        if (cursor.isClosed()) {
            return;
        }
        if (onReserve.begins(leaseIsEnding && leases.failure() != null)) {
            raise(IdEvent.Code.RESERVE_REACHED, "has only its lease's reserve left. Bring the database back");
        }
        if (leaseIsEnding) {
            leases.hurry();
        }
        // After a failed load, the lane is tried until it answers, so that the end of the outage is reported.
        if (taken.mode() != Mode.SNOWFLAKE || (lane.failure() != null && leases.failure() == null)) {
            boolean coasting = taken.mode() == Mode.COASTING && !taken.isEmpty();
            lane.refill(last, now, nanos, coasting ? leases.roundTripNanos() : -1);
        }
    }

    /** Returns how much longer callers should wait for the database to settle what time it is. */
    private long doubtLeft(Route taken, long nanos) {
        long since;
        if (watch.state() instanceof ClockState.Doubted doubted) {
            since = doubted.since();
        } else if (taken.stale() && failure(taken) == null) {
            since = taken.since();
        } else {
            return 0;
        }
        return settings.doubtNanos() - (nanos - since);
    }

    private boolean isExhausted(Route taken, long last, long reference) {
        return lifespan.isOver(reference) || (taken.isEmpty() && space.timeOf(last) >= space.lastTime());
    }

    /** {@code waited} is from before the route was found empty, so that a pause since cannot fail the call. */
    private void awaitRange(Future<?> nextReply, long waited, Duration patience) {
        long left = patience.toNanos() - waited;
        IdException cause = failure(route.get());
        if (cause != null && !cause.isRetryable() && cause == lane.failure()) {
            throw cause;
        }
        if (left <= 0) {
            throw new UnavailableException(
                    "No ID within " + patience.toMillis() + " ms: "
                            + (leases.lease() == null ? "no lease is held" : "the lease's reserve is spent")
                            + ", and no segment is in memory. "
                            + (cause == null ? "The database has not answered yet; retry." : cause.getMessage()),
                    cause);
        }
        leases.poll();
        await(nextReply, left);
    }

    private void await(Future<?> nextReply, long nanos) {
        timeline.await(nextReply, Math.min(nanos, cursor.longestWaitNanos()));
    }

    /** Returns why the request that would improve on this route last failed, if it did. */
    private @Nullable IdException failure(Route taken) {
        return taken.mode() == Mode.SEGMENT ? lane.failure() : leases.failure();
    }

    private void tick() {
        leases.poll();
        steer();
        lifespan.isOver(clocks.now());
        // A wall clock that has stopped would otherwise never be looked at again.
        cursor.recheck();
    }

    private void onReply() {
        if (timer != null && !cursor.isClosed()) {
            steer();
        }
        reply.update(done -> new CompletableFuture<>()).complete(true);
    }

    private long lastIdTime() {
        return space.timeOf(cursor.last());
    }

    HybridStatus status() {
        long highest = watch.highest();
        boolean open = !cursor.isClosed();
        boolean permitted = open && watch.permits(highest, steer());
        Route taken = route.get();
        Lease lease = open ? leases.lease() : null;
        long last = cursor.last();
        long reference = clocks.now();
        return new HybridStatus(
                taken.mode(),
                taken.cause(),
                permitted && !taken.isEmpty() && !isExhausted(taken, last, reference),
                lease == null ? OptionalInt.empty() : OptionalInt.of(lease.worker()),
                Duration.ofMillis(clocks.skew()),
                Duration.ofMillis(lease == null ? 0 : Math.max(0, lease.until() - reference)),
                lease == null ? 0 : lease.reserveLeft(space, last),
                open ? lane.buffered(last) : 0,
                cursor.failedCalls(),
                switches);
    }

    @Override
    public CompletableFuture<?> stop() {
        cursor.close();
        Future<?> running = timer;
        if (running != null) {
            running.cancel(false);
        }
        onReply();
        return leases.release();
    }

    private void raise(IdEvent.Code code, String whatHappened) {
        settings.events().raise(code, "The generator for namespace=" + settings.namespace() + " " + whatHappened + ".");
    }
}
