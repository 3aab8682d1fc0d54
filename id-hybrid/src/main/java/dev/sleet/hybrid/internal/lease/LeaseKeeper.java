package dev.sleet.hybrid.internal.lease;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdException;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.core.internal.Timeline;
import dev.sleet.core.internal.cursor.Cursor;
import dev.sleet.hybrid.Cause;
import dev.sleet.hybrid.internal.RequestSlot;
import dev.sleet.hybrid.internal.Settings;
import dev.sleet.hybrid.internal.clock.Moment;
import dev.sleet.hybrid.internal.clock.ReferenceClock;
import dev.sleet.hybrid.internal.clock.TimeRequests;
import dev.sleet.segment.internal.grant.ClockReading;
import dev.sleet.segment.internal.grant.Grants;
import dev.sleet.segment.internal.grant.LeaseRequest;
import dev.sleet.segment.internal.grant.LeaseResult;
import dev.sleet.segment.internal.runtime.Outage;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Claims, renews and releases the lease, one request at a time. Each claim or renewal, which is called a visit here, also
 * reads the database's clock. A generator that takes no lease visits for the clock alone.
 */
public final class LeaseKeeper implements TimeRequests {
    private static final long RETRY_NANOS = Duration.ofSeconds(1).toNanos();

    /** The last tenth of a lease is its reserve. */
    private static final int HORIZONS_PER_RESERVE = 10;

    /** A visit comes up to a fifth early, so that processes which started together drift apart. */
    private static final int PERIODS_PER_JITTER = 5;

    private final Settings settings;
    private final Timeline timeline;
    private final IdSpace space;
    private final Grants.ForGenerator grants;
    private final ReferenceClock clocks;
    private final Cursor cursor;
    private final RequestSlot slot;
    private final Outage outage;
    private final CompletableFuture<Boolean> started = new CompletableFuture<>();
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();
    private volatile boolean visitWanted = true;
    private volatile boolean closing;

    // Written only by the request that is under way.
    private volatile LeaseState state;
    private volatile LeaseResult.@Nullable Outcome lastReply;
    private volatile String token = newToken();
    private volatile long dueAtNanos;
    private volatile long askedAtNanos;
    private volatile long roundTripNanos;

    public LeaseKeeper(
            Settings settings, Grants.ForGenerator grants, ReferenceClock clocks, Cursor cursor, Runnable afterReply) {
        this.settings = settings;
        this.timeline = settings.timeline();
        this.space = new IdSpace(settings.layout());
        this.grants = grants;
        this.clocks = clocks;
        this.cursor = cursor;
        this.slot = new RequestSlot(settings, () -> {
            afterReply.run();
            sendIfDue();
        });
        this.outage = new Outage(
                "Lease renewals for namespace=" + settings.namespace(), settings.subject(), settings.events());
        this.state = LeaseState.without(settings.segmentsOnly() ? Cause.SEGMENTS_ONLY : Cause.NO_LEASE);
    }

    /** Sends the first claim, and returns its completion. */
    public CompletableFuture<?> start() {
        sendIfDue();
        return started;
    }

    public LeaseState state() {
        return state;
    }

    public @Nullable IdException failure() {
        return slot.failure();
    }

    public long roundTripNanos() {
        return roundTripNanos;
    }

    @Override
    public boolean hasAskedSince(long nanos) {
        return askedAtNanos - nanos >= 0;
    }

    @Override
    public void askNow() {
        visitWanted = true;
        sendIfDue();
    }

    /** Renews ahead of time, unless renewals are failing and have to keep to their back-off. */
    public void renewEarly() {
        if (slot.isFree() && failure() == null) {
            askNow();
        }
    }

    /** Releases the lease after any request under way, and returns the completion of that. Close the cursor first. */
    public CompletableFuture<?> release() {
        closing = true;
        sendIfDue();
        return released;
    }

    public void sendIfDue() {
        if (closing) {
            if (slot.tryRetire()) {
                sendRelease();
            }
        } else if (slot.isFree() && (visitWanted || timeline.nanoTime() - dueAtNanos >= 0)) {
            slot.trySend(new Visit());
        }
    }

    private void sendRelease() {
        if (settings.segmentsOnly()) {
            released.complete(false);
        } else {
            var unused = grants.release(token, cursor.lastMillis())
                    .whenComplete((hadLease, thrown) -> released.complete(thrown == null));
        }
    }

    private final class Visit implements RequestSlot.Request<LeaseResult> {
        private volatile long sentAtNanos;

        @Override
        public CompletableFuture<LeaseResult> send() {
            visitWanted = false;
            Moment now = clocks.now();
            sentAtNanos = now.nanos();
            return grants.lease(new LeaseRequest(
                    settings.segmentsOnly() ? null : token,
                    lastReply instanceof LeaseResult.Held held ? held : null,
                    now.nanos(),
                    now.wallMillis(),
                    now.referenceMillis(),
                    cursor.lastMillis(),
                    clocks.skewMillis(now)));
        }

        @Override
        public Runnable onReply(LeaseResult result) {
            ClockReading clock = result.clock();
            if (clock != null) {
                clocks.accept(clock);
            }
            LeaseResult.Outcome reply = result.outcome();
            LeaseResult.Outcome before = lastReply;
            if (reply instanceof LeaseResult.Lost) {
                token = newToken();
                visitWanted = true;
            }
            state = stateAfter(reply);
            lastReply = reply;
            askedAtNanos = sentAtNanos;
            roundTripNanos = timeline.nanoTime() - sentAtNanos;
            dueAtNanos = aboutAfter(renewAfterNanos(reply));
            return () -> {
                try {
                    outage.succeeded();
                    clocks.report();
                    if (before == null || before.getClass() != reply.getClass()) {
                        announce(before, reply);
                    }
                } finally {
                    started.complete(true);
                }
            };
        }

        @Override
        public Runnable onFailure(IdException cause) {
            askedAtNanos = sentAtNanos;
            dueAtNanos = aboutAfter(Math.min(RETRY_NANOS, settings.renewEvery().toNanos()));
            return () -> {
                // A first claim that fails is thrown from the start, and needs no event.
                if (lastReply == null && !cause.is(IdException.Reason.PAUSED)) {
                    started.completeExceptionally(cause);
                } else {
                    outage.failed(cause);
                }
            };
        }
    }

    private LeaseState stateAfter(LeaseResult.Outcome reply) {
        if (reply instanceof LeaseResult.Held held) {
            return LeaseState.holding(new Lease(
                    held.workerId(),
                    space.workerRange(held.workerId(), held.fromMillis() + 1, held.untilMillis()),
                    held.untilMillis(),
                    held.untilMillis() - held.horizonMillis() / HORIZONS_PER_RESERVE));
        }
        if (reply instanceof LeaseResult.NotAsked) {
            return LeaseState.without(Cause.SEGMENTS_ONLY);
        }
        return LeaseState.without(reply instanceof LeaseResult.OnHold ? Cause.CLAIMS_HELD : Cause.NO_LEASE);
    }

    /** Raises the event for a kind of reply that differs from the one before. */
    private void announce(LeaseResult.@Nullable Outcome before, LeaseResult.Outcome reply) {
        if (reply instanceof LeaseResult.Held held) {
            raise(
                    IdEvent.Code.LEASE_CLAIMED,
                    subjectOf(reply),
                    "worker=" + held.workerId() + " is held by " + ProcessName.OF_THIS_PROCESS + ".");
        } else if (reply instanceof LeaseResult.Lost lost && !closing) {
            raise(IdEvent.Code.LEASE_LOST, subjectOf(before), lost.message());
        } else if (reply instanceof LeaseResult.NoneFree noneFree) {
            raise(IdEvent.Code.NO_FREE_WORKER, settings.subject(), noneFree.message());
        } else if (reply instanceof LeaseResult.OnHold onHold) {
            raise(IdEvent.Code.NO_FREE_WORKER, settings.subject(), onHold.message());
        }
    }

    /** A lease that was cut short, until the replicas know of its horizon, may need renewing sooner than usual. */
    private long renewAfterNanos(LeaseResult.Outcome reply) {
        long usualNanos = settings.renewEvery().toNanos();
        return reply instanceof LeaseResult.Held held
                        && held.horizonMillis() < settings.leaseHorizon().toMillis()
                ? Math.min(usualNanos, TimeUnit.MILLISECONDS.toNanos(held.horizonMillis()) / 4)
                : usualNanos;
    }

    private long aboutAfter(long periodNanos) {
        return timeline.nanoTime() + periodNanos - timeline.random().nextLong(periodNanos / PERIODS_PER_JITTER);
    }

    private static String newToken() {
        return UUID.randomUUID().toString();
    }

    private String subjectOf(LeaseResult.@Nullable Outcome reply) {
        return reply instanceof LeaseResult.Held held ? "worker=" + held.workerId() : settings.subject();
    }

    private void raise(IdEvent.Code code, String subject, String message) {
        settings.events().raise(code, subject, "In namespace=" + settings.namespace() + ": " + message);
    }
}
