package dev.sleet.core.internal;

import dev.sleet.core.IdException;
import dev.sleet.core.UnexpectedException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A call for IDs that may have to wait. It never waits by itself: a {@link WaitQueue} has it make attempts, and waits in
 * between. One thread at a time works on it.
 */
public abstract class WaitingCall {
    private boolean mustWait;
    private long waitNanos;
    private @Nullable CompletableFuture<?> awaitedReply;
    private boolean madeProgress;

    /**
     * Returns the IDs, or null if another attempt has to follow. That comes at once, unless this one has called
     * {@link #sleep} or {@link #await}.
     *
     * @throws IdException if the call has failed, or has waited too long
     */
    protected abstract long @Nullable [] attempt(long waitedNanos);

    /** Gives up any place in a line, as the call is about to fail. Returns its IDs if they came just in time. */
    protected long @Nullable [] withdraw() {
        return null;
    }

    /** Hears that the call has ended with this failure. */
    protected abstract void failed(IdException failure);

    /** Asks for the next attempt after this long at the latest. */
    public final void sleep(long nanos) {
        mustWait = true;
        waitNanos = nanos;
    }

    /** As {@link #sleep}, but the wait also ends when the reply comes. */
    public final void await(CompletableFuture<?> reply, long nanos) {
        sleep(nanos);
        awaitedReply = reply;
    }

    /** Starts the timeout of a queued batch again, behind the calls that it would otherwise hold up. */
    protected final void noteProgress() {
        madeProgress = true;
    }

    final long waitNanos() {
        return waitNanos;
    }

    final @Nullable CompletableFuture<?> awaitedReply() {
        return awaitedReply;
    }

    final boolean madeProgress() {
        return madeProgress;
    }

    final long @Nullable [] attemptUntilItWaits(long waitedNanos) {
        mustWait = false;
        awaitedReply = null;
        madeProgress = false;
        long[] ids = null;
        while (ids == null && !mustWait) {
            ids = attempt(madeProgress ? 0 : waitedNanos);
        }
        return ids;
    }

    /** Returns the failure that a caller is given for whatever an attempt has thrown. */
    static IdException asIdException(Throwable thrown) {
        if (thrown instanceof IdException failure) {
            return failure;
        }
        return new UnexpectedException(
                "A call for IDs met a bug or an error of the JVM (" + thrown
                        + "). Unless the heap was full, report it with this stack trace.",
                thrown);
    }
}
