package dev.sleet.segment.internal.keys;

import dev.sleet.core.ClosedException;
import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.runtime.Lifecycle;
import dev.sleet.segment.internal.runtime.Transactions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Sees an allocator's pending calls to their end, on the caller's thread or through a future. */
final class Calls {
    /** Long enough that a busy service does not start a thread for each reply. */
    private static final Duration FUTURES_THREAD_KEEP_ALIVE = Duration.ofSeconds(1);

    private final Timeline timeline;
    private final Lifecycle lifecycle;
    private final Duration callTimeout;
    private final FailedCalls failures;

    /** Completes the futures that had to wait, so that what is chained to them can hold up no load and no timer. */
    private final Executor futuresThread;

    /** A close stops the timers on which these rely, so it has to end them itself. */
    private final Map<PendingCall, CompletableFuture<long[]>> waitingFutures = new ConcurrentHashMap<>();

    private volatile boolean closed;

    Calls(Backend backend, Duration callTimeout, FailedCalls failures) {
        this.timeline = backend.timeline();
        this.lifecycle = backend.lifecycle();
        this.callTimeout = callTimeout;
        this.failures = failures;
        this.futuresThread = timeline.threadForUserCode("futures", FUTURES_THREAD_KEEP_ALIVE);
    }

    /** Fills the array from index {@code filled} on, and returns it. */
    long[] finishBlocking(KeyHandle handle, long[] ids, int filled) {
        Patience patience = new Patience(timeline, callTimeout);
        try {
            await(new PendingCall(handle, ids, filled, LoadQueue.Reason.BLOCKING_CALL, patience));
            return ids;
        } catch (IdException e) {
            failures.record(handle.key(), e);
            throw e;
        }
    }

    /** As {@link #finishBlocking}, with no wait on this thread. */
    CompletableFuture<long[]> finishAsync(KeyHandle handle, long[] ids, int filled) {
        Patience patience = new Patience(timeline, callTimeout);
        CompletableFuture<long[]> result = new CompletableFuture<>();
        PendingCall call = new PendingCall(handle, ids, filled, LoadQueue.Reason.ASYNC_CALL, patience);
        waitingFutures.put(call, result);
        proceedAsync(call, result);
        return result;
    }

    /**
     * Waits until each key has a segment. All the loads start before the first wait, so that they travel together. A key
     * that fails does not keep the others from loading, and the first failure is thrown at the end.
     */
    void warm(List<KeyHandle> handles) {
        Patience patience = new Patience(timeline, Transactions.REPLY_TIMEOUT);
        List<PendingCall> started = new ArrayList<>();
        List<IdException> failed = new ArrayList<>();
        for (KeyHandle handle : handles) {
            PendingCall call = new PendingCall(handle, new long[0], 0, LoadQueue.Reason.WARMING, patience);
            try {
                if (call.proceed() != null) {
                    started.add(call);
                }
            } catch (IdException e) {
                failed.add(e);
            }
        }
        for (PendingCall call : started) {
            try {
                await(call);
                // A long list may take longer than the timeout, as long as it makes progress.
                if (failed.isEmpty()) {
                    patience.renew();
                }
            } catch (IdException e) {
                failed.add(e);
            }
        }
        if (!failed.isEmpty()) {
            throw failed.get(0);
        }
    }

    /** Fails the futures that have stood still since the last poll, because a full heap has cost them their timer. */
    void failStrandedFutures() {
        waitingFutures.forEach((call, result) -> {
            if (call.isStranded()) {
                IdException cause = new UnavailableException("A call was cut short, probably by a full heap. Retry.");
                futuresThread.execute(() -> fail(call, result, cause));
            }
        });
    }

    /** Refuses later calls, and fails the futures that are waiting. */
    void close() {
        closed = true;
        waitingFutures.values().forEach(result -> result.completeExceptionally(closedError()));
        waitingFutures.clear();
    }

    boolean isClosed() {
        return closed;
    }

    void checkOpen() {
        if (closed) {
            throw closedError();
        }
    }

    private void await(PendingCall call) {
        while (true) {
            checkOpen();
            Claim claim = call.proceed();
            if (claim == null) {
                return;
            }
            try {
                timeline.await(claim.wakeUp(), call.nextStretchNanos());
            } catch (UnavailableException interrupted) {
                if (call.withdraw()) {
                    throw interrupted;
                }
            }
        }
    }

    private void proceedAsync(PendingCall call, CompletableFuture<long[]> result) {
        try {
            checkOpen();
            Claim claim = call.proceed();
            if (claim != null) {
                var unused = wakeUpOrDelay(claim, call.nextStretchNanos())
                        .thenRunAsync(() -> proceedAsync(call, result), futuresThread)
                        .exceptionally(thrown -> fail(call, result, thrown));
                return;
            }
            result.complete(call.ids());
            waitingFutures.remove(call);
        } catch (IdException e) {
            failures.record(call.key(), e);
            fail(call, result, e);
        } catch (RuntimeException | Error e) {
            fail(call, result, e);
        }
    }

    private @Nullable Void fail(PendingCall call, CompletableFuture<long[]> result, Throwable thrown) {
        result.completeExceptionally(Transactions.failureOf(thrown));
        waitingFutures.remove(call);
        return null;
    }

    private CompletableFuture<Boolean> wakeUpOrDelay(Claim claim, long delayNanos) {
        CompletableFuture<Boolean> due = new CompletableFuture<>();
        Future<?> timer = lifecycle.runAfter(delayNanos, () -> due.complete(true));
        var unused = claim.wakeUp().thenRun(() -> {
            timer.cancel(false);
            if (claim.outcome() instanceof Claim.Evicted) {
                // An eviction wakes its claims under the cache's lock, where the call cannot ask for another buffer.
                var unusedTimer = lifecycle.runAfter(0, () -> due.complete(true));
            } else {
                due.complete(true);
            }
        });
        return due;
    }

    private static ClosedException closedError() {
        return new ClosedException("The allocator is closed. Close it after the code that uses it has stopped.");
    }
}
