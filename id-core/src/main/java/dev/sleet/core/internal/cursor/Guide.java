package dev.sleet.core.internal.cursor;

import java.util.concurrent.CompletableFuture;

/** Decides where the next ID comes from, when the {@link Cursor} cannot serve a call by itself. */
@FunctionalInterface
public interface Guide {

    /**
     * Makes one attempt at an ID. A guide never waits by itself: it tells the waiter what to wait for, as its last act,
     * and returns {@link Cursor#NO_ID}.
     *
     * @param waitedNanos how long this call has waited so far
     * @return an ID, {@link Cursor#NO_ID} if another attempt should follow, or {@link Cursor#TOO_FAST}
     */
    long attempt(long waitedNanos, Waiter waiter);

    /** How a call waits: on its own thread, or by asking to be called back. Either wait may end early. */
    interface Waiter {
        void sleep(long nanos);

        void await(CompletableFuture<?> reply, long nanos);
    }
}
