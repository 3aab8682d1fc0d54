package dev.sleet.hybrid.internal.lease;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdException;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.core.internal.Timeline;
import dev.sleet.core.internal.cursor.Cursor;
import dev.sleet.hybrid.Cause;
import dev.sleet.hybrid.internal.RequestSlot;
import dev.sleet.hybrid.internal.Settings;
import dev.sleet.hybrid.internal.clock.ClockReading;
import dev.sleet.hybrid.internal.clock.Moment;
import dev.sleet.hybrid.internal.clock.ReferenceClock;
import dev.sleet.hybrid.internal.clock.TimeRequests;
import dev.sleet.segment.internal.ledger.LeaseLedger;
import dev.sleet.segment.internal.ledger.LeaseReply;
import dev.sleet.segment.internal.runtime.Outage;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.WorkerRow;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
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
    private final LeaseLedger ledger;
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
    private volatile @Nullable LeaseReply lastReply;
    private volatile String token = newToken();
    private volatile long dueAtNanos;
    private volatile long askedAtNanos;
    private volatile long roundTripNanos;

    public LeaseKeeper(
            Settings settings, LeaseLedger ledger, ReferenceClock clocks, Cursor cursor, Runnable afterReply) {
        this.settings = settings;
        this.timeline = settings.timeline();
        this.space = new IdSpace(settings.layout());
        this.ledger = ledger;
        this.clocks = clocks;
        this.cursor = cursor;
        this.slot = new RequestSlot(settings, () -> {
            afterReply.run();
            sendIfDue();
        });
        this.outage = new Outage(
                "Lease renewals for namespace=" + settings.namespace(),
                "namespace=" + settings.namespace(),
                settings.events());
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
            var unused = ledger.release(token, cursor.lastMillis())
                    .whenComplete((hadLease, thrown) -> released.complete(thrown == null));
        }
    }

    private final class Visit implements RequestSlot.Request<LeaseReply> {
        private volatile long sentAtNanos;

        @Override
        public CompletableFuture<LeaseReply> send() {
            visitWanted = false;
            sentAtNanos = timeline.nanoTime();
            if (settings.segmentsOnly()) {
                return ledger.look(this::readClocks);
            }
            return lastReply instanceof LeaseReply.Held held
                    ? ledger.renew(held, this::readClocks)
                    : ledger.claim(token, this::readClocks);
        }

        private LeaseLedger.Standing readClocks(Tables tables) {
            ClockReading.ofDatabase(tables::clockMillis, timeline).ifPresent(clocks::accept);
            Moment now = clocks.now();
            return new LeaseLedger.Standing(now.referenceMillis(), cursor.lastMillis(), clocks.skewMillis(now));
        }

        @Override
        public Runnable onReply(LeaseReply reply) {
            LeaseReply before = lastReply;
            if (reply instanceof LeaseReply.Lost) {
                token = newToken();
                visitWanted = true;
            }
            state = stateAfter(reply);
            lastReply = reply;
            askedAtNanos = sentAtNanos;
            roundTripNanos = timeline.nanoTime() - sentAtNanos;
            dueAtNanos = aboutAfter(settings.renewEvery().toNanos());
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
                if (lastReply == null) {
                    started.completeExceptionally(cause);
                } else {
                    outage.failed(cause);
                }
            };
        }
    }

    private LeaseState stateAfter(LeaseReply reply) {
        if (reply instanceof LeaseReply.Held held) {
            WorkerRow row = held.row();
            return LeaseState.holding(new Lease(
                    row.workerId(),
                    space.workerRange(row.workerId(), row.fromMillis() + 1, row.untilMillis()),
                    row.untilMillis(),
                    row.untilMillis() - settings.leaseHorizon().toMillis() / HORIZONS_PER_RESERVE));
        }
        if (reply instanceof LeaseReply.NotAsked) {
            return LeaseState.without(Cause.SEGMENTS_ONLY);
        }
        return LeaseState.without(reply instanceof LeaseReply.OnHold ? Cause.CLAIMS_HELD : Cause.NO_LEASE);
    }

    /** Raises the event for a kind of reply that differs from the one before. */
    private void announce(@Nullable LeaseReply before, LeaseReply reply) {
        if (reply instanceof LeaseReply.Held held) {
            raise(
                    IdEvent.Code.LEASE_CLAIMED,
                    subjectOf(reply),
                    "worker=" + held.row().workerId() + " is held by "
                            + held.row().holder() + ".");
        } else if (reply instanceof LeaseReply.Lost lost && !closing) {
            raise(IdEvent.Code.LEASE_LOST, subjectOf(before), lost.message());
        } else if (reply instanceof LeaseReply.NoneFree noneFree) {
            raise(IdEvent.Code.NO_FREE_WORKER, settings.subject(), noneFree.message());
        } else if (reply instanceof LeaseReply.OnHold onHold) {
            raise(IdEvent.Code.NO_FREE_WORKER, settings.subject(), onHold.message());
        }
    }

    private long aboutAfter(long periodNanos) {
        return timeline.nanoTime() + periodNanos - timeline.random().nextLong(periodNanos / PERIODS_PER_JITTER);
    }

    private static String newToken() {
        return UUID.randomUUID().toString();
    }

    private String subjectOf(@Nullable LeaseReply reply) {
        return reply instanceof LeaseReply.Held held ? "worker=" + held.row().workerId() : settings.subject();
    }

    private void raise(IdEvent.Code code, String subject, String message) {
        settings.events().raise(code, subject, "In namespace=" + settings.namespace() + ": " + message);
    }
}
