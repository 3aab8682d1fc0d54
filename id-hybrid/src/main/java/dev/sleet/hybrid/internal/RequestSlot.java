package dev.sleet.hybrid.internal;

import dev.sleet.core.IdException;
import dev.sleet.segment.internal.runtime.RequestLimit;
import dev.sleet.segment.internal.runtime.Transactions;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Lets one request to the database be under way at a time, and is free again afterwards whatever was thrown.
 *
 * <p>A reply is handled in three steps: the state changes, the slot is freed, and only then are events raised. So a
 * listener finds the generator in its new state, and can use it.
 */
public final class RequestSlot {
    /** The store ends every request long before this. Only a reply that was dropped, as on a full heap, takes so long. */
    private static final Duration OVERDUE_AFTER = Duration.ofSeconds(30);

    private final Settings settings;
    private final Runnable afterReply;
    private final RequestLimit limit;
    private volatile @Nullable IdException failure;

    /** One request. Each of the two handlers changes the state, and returns the raising of the events that follow. */
    public interface Request<T> {
        CompletableFuture<T> send();

        Runnable onReply(T reply);

        Runnable onFailure(IdException cause);
    }

    public RequestSlot(Settings settings, Runnable afterReply) {
        this.settings = settings;
        this.afterReply = afterReply;
        this.limit = new RequestLimit(settings.timeline(), 1, OVERDUE_AFTER);
    }

    public boolean isFree() {
        return limit.hasRoom();
    }

    /** Returns why the latest request failed, or null if it succeeded. */
    public @Nullable IdException failure() {
        return failure;
    }

    /** Sends the request, unless another is under way. */
    public <T> void trySend(Request<T> request) {
        RequestLimit.Permit permit = limit.tryAcquire();
        if (permit == null) {
            return;
        }
        try {
            var unused = request.send().whenComplete((reply, thrown) -> finish(permit, request, reply, thrown));
        } catch (Throwable e) {
            permit.release();
            throw e;
        }
    }

    /** Takes the slot for good if it is free, and returns whether it was. */
    public boolean tryRetire() {
        RequestLimit.Permit permit = limit.tryAcquire();
        if (permit != null) {
            permit.keepForever();
        }
        return permit != null;
    }

    private <T> void finish(RequestLimit.Permit permit, Request<T> request, T reply, @Nullable Throwable thrown) {
        if (!permit.isHeld()) {
            // It was overdue, and another has followed. What it was granted becomes a gap.
            return;
        }
        try {
            try {
                changeStateAndFree(permit, request, reply, thrown).run();
            } finally {
                afterReply.run();
            }
        } catch (Throwable e) {
            settings.events().logFailure("A reply from the database could not be handled. It will be asked again.", e);
        }
    }

    private <T> Runnable changeStateAndFree(
            RequestLimit.Permit permit, Request<T> request, T reply, @Nullable Throwable thrown) {
        try {
            IdException cause = thrown == null ? null : Transactions.failureOf(thrown);
            Runnable raiseEvents = cause == null ? request.onReply(reply) : request.onFailure(cause);
            failure = cause;
            return raiseEvents;
        } finally {
            permit.release();
        }
    }
}
