package dev.sleet.hybrid;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdException;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.runtime.Outage;
import dev.sleet.segment.internal.runtime.Transactions;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Claims, renews and releases the lease, one request at a time. Each visit also reads the database's clock. */
final class LeaseKeeper {
    private static final long RETRY_NANOS = Duration.ofSeconds(1).toNanos();

    private final Settings settings;
    private final Timeline timeline;
    private final ReferenceClock clocks;
    private final LeaseLedger ledger;
    private final LongSupplier lastIdTime;
    private final Runnable onReply;
    private final Outage outage;
    private final Events.Condition noFreeWorker = new Events.Condition();
    private final CompletableFuture<Boolean> started = new CompletableFuture<>();
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();
    private final AtomicBoolean busy = new AtomicBoolean();
    private volatile boolean wanted = true;
    private volatile boolean closing;

    // Written only by the request that holds the busy flag.
    private volatile @Nullable Lease lease;
    private volatile String token = UUID.randomUUID().toString();
    private volatile long dueAt;
    private volatile long askedAt;
    private volatile long roundTripNanos;

    /** @param lastIdTime must no longer change once {@link #release} has been called */
    LeaseKeeper(Settings settings, ReferenceClock clocks, LongSupplier lastIdTime, Runnable onReply) {
        this.settings = settings;
        this.timeline = settings.timeline();
        this.clocks = clocks;
        this.ledger = new LeaseLedger(settings);
        this.lastIdTime = lastIdTime;
        this.onReply = onReply;
        this.outage = new Outage("Lease renewals for namespace=" + settings.namespace(), settings.events());
    }

    /** Sends the first claim, and returns its completion. */
    CompletableFuture<?> start() {
        poll();
        return started;
    }

    @Nullable
    Lease lease() {
        return lease;
    }

    @Nullable
    IdException failure() {
        return outage.failure();
    }

    long roundTripNanos() {
        return roundTripNanos;
    }

    /** Returns whether a request that was sent at or after {@code nanos} has ended, however it did. */
    boolean hasAskedSince(long nanos) {
        return askedAt - nanos >= 0;
    }

    /** Visits the database now, or as soon as the visit under way has ended. */
    void askNow() {
        wanted = true;
        poll();
    }

    /** Renews ahead of time, unless renewals are failing and have to keep to their back-off. */
    void hurry() {
        if (!busy.get() && failure() == null) {
            askNow();
        }
    }

    /** Releases the lease after any request under way, and returns the completion of that. */
    CompletableFuture<?> release() {
        closing = true;
        poll();
        return released;
    }

    /** Sends a request if one is due. */
    void poll() {
        boolean due = closing || wanted || timeline.nanoTime() - dueAt >= 0;
        if (due && busy.compareAndSet(false, true)) {
            if (closing) {
                sendRelease();
            } else {
                sendVisit();
            }
        }
    }

    private void sendVisit() {
        wanted = false;
        long sentAt = timeline.nanoTime();
        Lease held = lease;
        String heldToken = token;
        var unused = settings.backend()
                .transactions()
                .start(Store.Queue.LEASE, tables -> visit(tables, held, heldToken))
                .whenComplete((reply, thrown) -> {
                    try {
                        askedAt = sentAt;
                        if (thrown == null) {
                            roundTripNanos = timeline.nanoTime() - sentAt;
                            accept(held, reply.orElse(null));
                        } else {
                            fail(Transactions.failureOf(thrown));
                        }
                    } finally {
                        busy.set(false);
                    }
                    onReply.run();
                    poll();
                });
    }

    private Optional<Lease> visit(Tables tables, @Nullable Lease held, String heldToken) {
        ClockReading.ofDatabase(tables, timeline).ifPresent(clocks::accept);
        if (settings.segmentsOnly()) {
            return Optional.empty();
        }
        LeaseLedger.Standing now = new LeaseLedger.Standing(clocks.now(), lastIdTime.getAsLong(), clocks.skew());
        return held == null
                ? ledger.claim(tables, heldToken, now)
                : ledger.renew(tables, held.worker(), heldToken, now);
    }

    private void accept(@Nullable Lease before, @Nullable Lease after) {
        lease = after;
        dueAt = jittered(settings.renewEvery().toNanos());
        outage.succeeded();
        clocks.report();
        if (before != null && after == null) {
            token = UUID.randomUUID().toString();
            wanted = true;
            raise(IdEvent.Code.LEASE_LOST, "worker=" + before.worker() + " has another owner. Claiming anew.");
        } else if (before == null && after != null) {
            noFreeWorker.ends();
            raise(IdEvent.Code.LEASE_CLAIMED, "worker=" + after.worker() + " is held by " + Holder.NAME + ".");
        } else if (after == null && !settings.segmentsOnly() && noFreeWorker.begins(true)) {
            raise(
                    IdEvent.Code.NO_FREE_WORKER,
                    "None of workerIds=" + settings.firstWorker() + ".." + settings.lastWorker()
                            + " is free. IDs come from segments until one is.");
        }
        started.complete(true);
    }

    private void fail(IdException cause) {
        dueAt = jittered(Math.min(RETRY_NANOS, settings.renewEvery().toNanos()));
        if (!started.completeExceptionally(cause)) {
            outage.failed(cause);
        }
    }

    /** Keeps the busy flag for good. It goes by the token, as a claim whose reply was lost may have left a lease too. */
    private void sendRelease() {
        if (settings.segmentsOnly()) {
            released.complete(false);
            return;
        }
        var unused = settings.backend()
                .transactions()
                .start(Store.Queue.LEASE, tables -> ledger.release(tables, token, lastIdTime.getAsLong()))
                .whenComplete((done, thrown) -> released.complete(thrown == null));
    }

    private long jittered(long nanos) {
        return timeline.nanoTime() + nanos - timeline.random().nextLong(nanos / 5);
    }

    private void raise(IdEvent.Code code, String message) {
        settings.events().raise(code, "In namespace=" + settings.namespace() + ": " + message);
    }
}
