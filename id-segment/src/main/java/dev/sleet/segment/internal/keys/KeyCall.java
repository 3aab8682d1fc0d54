package dev.sleet.segment.internal.keys;

import dev.sleet.core.ExhaustedException;
import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.UserText;
import dev.sleet.core.internal.WaitingCall;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A call that its handle's segment could not serve. It gets all its IDs from the key's buffer in one step, or none.
 *
 * <p>The buffer answers it under its monitor. The wake-up comes later and outside that, as it may run a caller's code.
 */
final class KeyCall extends WaitingCall {
    private final KeyHandle handle;
    private final long[] ids;
    private final LoadQueue.Reason reason;
    private final FailedCalls failedCalls;
    private final Duration timeout;
    private @Nullable KeyBuffer buffer;
    private volatile CompletableFuture<Boolean> wakeUp = new CompletableFuture<>();

    // Both are guarded by the buffer's monitor.
    private boolean served;
    private @Nullable IdException refusal;

    private volatile boolean isTooLarge;

    /** @param ids the array to fill; if it is empty, the call only waits until the key has IDs in memory */
    KeyCall(KeyHandle handle, long[] ids, LoadQueue.Reason reason, Duration timeout, FailedCalls failedCalls) {
        this.handle = handle;
        this.ids = ids;
        this.reason = reason;
        this.timeout = timeout;
        this.failedCalls = failedCalls;
    }

    @Override
    protected long @Nullable [] attempt(long waitedNanos) {
        long leftNanos = timeout.toNanos() - waitedNanos;
        if (wakeUp.isDone()) {
            wakeUp = new CompletableFuture<>();
        }
        KeyBuffer from = buffer != null ? buffer : handle.buffer();
        buffer = from;
        KeyBuffer.Answer answer = from.take(this);
        if (answer == KeyBuffer.Answer.SERVED) {
            handle.follow(from.currentSegment());
            return ids;
        }
        if (answer == KeyBuffer.Answer.SEALED) {
            buffer = handle.buffer();
            if (leftNanos <= 0) {
                throw new UnavailableException(
                        subject() + " was evicted before its segment came. Retry, and raise maxKeys.");
            }
        } else if (!wakeUp.isDone()) {
            if (leftNanos <= 0) {
                throw timedOut(from.failure());
            }
            await(wakeUp, leftNanos);
        }
        return null;
    }

    @Override
    protected long @Nullable [] withdraw() {
        return buffer != null && buffer.withdraw(this) ? ids : null;
    }

    @Override
    protected void failed(IdException failure) {
        if (isTooLarge) {
            // The key still serves other calls, so it is not listed as failing.
            failedCalls.countOnly();
        } else if (reason != LoadQueue.Reason.WARMING) {
            failedCalls.record(handle.key(), failure);
        }
    }

    /** Takes a place in the buffer's line and starts the load, so that the wait can come later. */
    void begin() {
        buffer = handle.buffer();
        buffer.take(this);
    }

    long[] ids() {
        return ids;
    }

    LoadQueue.Reason reason() {
        return reason;
    }

    boolean isServed() {
        return served;
    }

    void markServed() {
        served = true;
    }

    @Nullable
    IdException refusal() {
        return refusal;
    }

    void refuse(IdException cause) {
        refusal = cause;
    }

    void refuseAsTooLarge(long valuesLeft) {
        isTooLarge = true;
        refuse(new ExhaustedException(subject() + " has only " + valuesLeft + " values left, and " + ids.length
                + " were asked for. Ask for fewer, or raise its limit."));
    }

    void wake() {
        wakeUp.complete(true);
    }

    private UnavailableException timedOut(@Nullable IdException cause) {
        String limit = (reason == LoadQueue.Reason.WARMING ? "waited " : "callTimeout=") + timeout;
        String problem = subject() + (ids.length > 1 ? " has fewer than " + ids.length : " has no")
                + " IDs in memory, and no segment came in time (" + limit + "). ";
        if (cause == null) {
            return new UnavailableException(
                    IdException.Reason.TIMEOUT,
                    problem + "The database has not answered yet, or another transaction holds the key's row.",
                    "Retry.",
                    null);
        }
        String message = String.valueOf(cause.getMessage());
        String advice = message.substring(cause.problem().length()).strip();
        return cause.reason()
                .map(why -> new UnavailableException(why, problem + cause.problem(), advice, cause))
                .orElseGet(() -> new UnavailableException(problem + message, cause));
    }

    private String subject() {
        return "key=" + UserText.quote(handle.key());
    }
}
