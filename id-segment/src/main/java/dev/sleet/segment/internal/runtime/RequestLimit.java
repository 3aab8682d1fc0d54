package dev.sleet.segment.internal.runtime;

import dev.sleet.core.internal.Timeline;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Limits how many requests of one kind are in flight. A request that is overdue no longer counts, so a reply that is lost,
 * as on a full heap, holds up the next request only for a while. It takes no lock.
 */
@SuppressWarnings("ReferenceEquality") // A permit is known by its identity.
public final class RequestLimit {
    private final Timeline timeline;
    private final long overdueAfterNanos;
    private final AtomicReferenceArray<@Nullable Permit> permits;

    /** The permission to have one request in flight. */
    public final class Permit {
        private final int index;
        private final long takenAtNanos = timeline.nanoTime();
        private volatile boolean kept;

        private Permit(int index) {
            this.index = index;
        }

        /** Returns false once it has been released, or another request has replaced it because it was overdue. */
        public boolean isHeld() {
            return permits.get(index) == this;
        }

        /** Makes room for the next request. It does nothing if the permit is no longer held. */
        public void release() {
            permits.compareAndSet(index, this, null);
        }

        /** Keeps the permit from ever becoming overdue, so that no request follows this one. */
        public void keepForever() {
            kept = true;
        }
    }

    public RequestLimit(Timeline timeline, int limit, Duration overdueAfter) {
        this.timeline = timeline;
        this.overdueAfterNanos = overdueAfter.toNanos();
        this.permits = new AtomicReferenceArray<>(limit);
    }

    /** Returns a permit, or null if the limit has been reached. */
    public @Nullable Permit tryAcquire() {
        for (int i = 0; i < permits.length(); i++) {
            Permit held = permits.get(i);
            if (isFree(held)) {
                Permit permit = new Permit(i);
                if (permits.compareAndSet(i, held, permit)) {
                    return permit;
                }
            }
        }
        return null;
    }

    /** Returns whether a permit could be had now. It allocates nothing. */
    public boolean hasRoom() {
        for (int i = 0; i < permits.length(); i++) {
            if (isFree(permits.get(i))) {
                return true;
            }
        }
        return false;
    }

    private boolean isFree(@Nullable Permit held) {
        return held == null || (!held.kept && timeline.nanoTime() - held.takenAtNanos >= overdueAfterNanos);
    }
}
