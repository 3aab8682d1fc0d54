package dev.sleet.hybrid.internal;

import dev.sleet.core.IdException;
import dev.sleet.segment.internal.runtime.Transactions;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Lets one request to the database be under way at a time, and is free again afterwards whatever was thrown.
 *
 * <p>A reply is handled in three steps: the state changes, the slot is freed, and only then are events raised. So a
 * listener finds the generator in its new state, and can use it.
 */
@SuppressWarnings("ReferenceEquality") // A request is known by its identity.
public final class RequestSlot {
    /** The store ends every request long before this. Only a reply that was dropped, as on a full heap, takes so long. */
    private static final Duration GIVE_UP_AFTER = Duration.ofSeconds(30);

    private static final Object RETIRED = new Object();

    private final Settings settings;
    private final Runnable afterReply;
    private final AtomicReference<@Nullable Object> occupant = new AtomicReference<>();
    private final AtomicInteger ticksWaited = new AtomicInteger();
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
    }

    public boolean isFree() {
        return occupant.get() == null;
    }

    /** Returns why the latest request failed, or null if it succeeded. */
    public @Nullable IdException failure() {
        return failure;
    }

    /** Sends the request, unless another is under way. */
    public <T> void trySend(Request<T> request) {
        if (!occupant.compareAndSet(null, request)) {
            return;
        }
        try {
            ticksWaited.set(0);
            var unused = request.send().whenComplete((reply, thrown) -> finish(request, reply, thrown));
        } catch (Throwable e) {
            occupant.compareAndSet(request, null);
            throw e;
        }
    }

    /** Takes the slot for good if it is free, and returns whether it was. */
    public boolean tryRetire() {
        return occupant.compareAndSet(null, RETIRED);
    }

    /** Gives up on a request that has had no reply for too long. Ticks are counted, as a pause adds none. */
    public void tick() {
        Object request = occupant.get();
        if (request != null
                && request != RETIRED
                && ticksWaited.incrementAndGet() > GIVE_UP_AFTER.dividedBy(settings.tick())) {
            occupant.compareAndSet(request, null);
        }
    }

    private <T> void finish(Request<T> request, T reply, @Nullable Throwable thrown) {
        if (occupant.get() != request) {
            // It was given up, and another may have followed. What it was granted becomes a gap.
            return;
        }
        try {
            try {
                changeStateAndFree(request, reply, thrown).run();
            } finally {
                afterReply.run();
            }
        } catch (Throwable e) {
            settings.events().logFailure("A reply from the database could not be handled. It will be asked again.", e);
        }
    }

    private <T> Runnable changeStateAndFree(Request<T> request, T reply, @Nullable Throwable thrown) {
        try {
            IdException cause = thrown == null ? null : Transactions.failureOf(thrown);
            Runnable raiseEvents = cause == null ? request.onReply(reply) : request.onFailure(cause);
            failure = cause;
            return raiseEvents;
        } finally {
            occupant.compareAndSet(request, null);
        }
    }
}
