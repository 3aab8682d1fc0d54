package dev.sleet.core.internal.cursor;

import static dev.sleet.core.internal.cursor.Cursor.NO_ID;
import static dev.sleet.core.internal.cursor.Cursor.TOO_FAST;

import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.Timeline;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Serves calls that must not wait. A call gets what it can on its own thread, and then joins a queue. The queue is served
 * in order, on a thread of its own, whenever the reply or the time that its first call waits for has come.
 */
public final class AsyncCalls {
    /** Bounds the memory that an outage can take: a few megabytes. */
    private static final int MOST_WAITING_CALLS = 100_000;

    /** Outlasts the gaps between wake-ups, so that one thread serves a whole spell of waiting. */
    private static final Duration THREAD_KEEP_ALIVE = Duration.ofMillis(200);

    private final CursorSettings settings;
    private final Timeline timeline;
    private final Cursor cursor;
    private final Guide guide;
    private final Timer timer;
    private final Executor servingThread;
    private final Queue<Call<?>> queue = new ConcurrentLinkedQueue<>();
    private final AtomicInteger waitingCalls = new AtomicInteger();
    private final LongAdder failedCalls = new LongAdder();

    /** Above 0 while the queue is being served. Whoever raises it from 0 starts the serving. */
    private final AtomicInteger wakeUps = new AtomicInteger();

    /** Completes when the first call in the queue should try again. */
    private volatile CompletableFuture<Boolean> alarm = CompletableFuture.completedFuture(true);

    /** When the queue was last served. Only the thread that is serving uses it. */
    private long servedAtNanos;

    /** Runs a short task once, after a delay. */
    @FunctionalInterface
    public interface Timer {
        void runAfter(long delayNanos, Runnable task);
    }

    public AsyncCalls(CursorSettings settings, Cursor cursor, Guide guide, Timer timer) {
        this.settings = settings;
        this.timeline = settings.timeline();
        this.cursor = cursor;
        this.guide = guide;
        this.timer = timer;
        this.servedAtNanos = timeline.nanoTime();
        this.servingThread = timeline.threadForUserCode("async", THREAD_KEEP_ALIVE);
    }

    public CompletableFuture<Long> nextId() {
        long id = queue.isEmpty() ? cursor.tryNextId() : NO_ID;
        return id != NO_ID ? CompletableFuture.completedFuture(id) : start(new Call<>(1, ids -> ids[0]));
    }

    public CompletableFuture<long[]> nextIds(int count) {
        return Require.batchSize(count) == 0
                ? CompletableFuture.completedFuture(new long[0])
                : start(new Call<>(count, Function.identity()));
    }

    private <T> CompletableFuture<T> start(Call<T> call) {
        if (queue.isEmpty() && Events.withoutWaiting(() -> call.draw(0))) {
            call.finish();
        } else if (waitingCalls.get() >= MOST_WAITING_CALLS) {
            call.failure = new UnavailableException(MOST_WAITING_CALLS
                    + " asynchronous calls are already waiting for IDs. Retry later, or ask for IDs in batches.");
            call.finish();
        } else {
            call.waitingSinceNanos = timeline.nanoTime();
            queue.add(call);
            waitingCalls.incrementAndGet();
            if (alarm.isDone() || cursor.isClosed()) {
                wake();
            }
        }
        return call.result;
    }

    /** Has the waiting calls try again now. It does no harm at any time. */
    public void wake() {
        if (queue.isEmpty() || wakeUps.getAndIncrement() != 0) {
            return;
        }
        try {
            servingThread.execute(this::serveUntilQuiet);
        } catch (Throwable e) {
            abandonQueue(e);
        }
    }

    private void serveUntilQuiet() {
        try {
            int seen;
            do {
                seen = wakeUps.get();
                serveQueue();
            } while (!wakeUps.compareAndSet(seen, 0));
        } catch (Throwable e) {
            abandonQueue(e);
        }
    }

    /** With no thread or no timer, as when the heap is full, nothing would ever complete the waiting calls. */
    private void abandonQueue(Throwable cause) {
        try {
            for (Call<?> call = queue.peek(); call != null; call = queue.peek()) {
                // Completing needs memory too. If it fails, the call is still in the queue for the next wake-up.
                call.result.completeExceptionally(cause);
                queue.remove();
                waitingCalls.decrementAndGet();
            }
        } finally {
            wakeUps.set(0);
        }
        // A call that arrived just before the reset could not start the serving.
        wake();
    }

    private void serveQueue() {
        alarm.cancel(false);
        for (Call<?> call = queue.peek(); call != null; call = queue.peek()) {
            int filledBefore = call.filled;
            boolean isOver = call.result.isDone() || call.draw(waitedNanos(call));
            if (!isOver && call.filled == filledBefore) {
                setAlarm(call);
                return;
            }
            if (isOver) {
                queue.remove();
                waitingCalls.decrementAndGet();
                call.finish();
            } else {
                // A batch that made progress starts its timeout again, behind the calls that it would hold up.
                call.waitingSinceNanos = timeline.nanoTime();
                queue.add(call);
                queue.remove();
            }
        }
    }

    /** The queue is served after every short stretch, so a longer gap was a pause, which counts against no call. */
    private long waitedNanos(Call<?> first) {
        long nanos = timeline.nanoTime();
        long gapNanos = Math.min(nanos - servedAtNanos, nanos - first.waitingSinceNanos);
        long pausedNanos = gapNanos - settings.withoutPause(gapNanos);
        if (pausedNanos > 0) {
            queue.forEach(call -> call.waitingSinceNanos += Math.min(pausedNanos, nanos - call.waitingSinceNanos));
        }
        servedAtNanos = nanos;
        return nanos - first.waitingSinceNanos;
    }

    private void setAlarm(Call<?> first) {
        CompletableFuture<Boolean> next = new CompletableFuture<>();
        Runnable ring = () -> next.complete(true);
        var unusedWake = next.thenRun(this::wake);
        timer.runAfter(Math.min(first.retryAfterNanos, settings.longestWaitNanos()), ring);
        alarm = next;
        if (first.awaitedReply != null) {
            var unusedRing = first.awaitedReply.thenRun(ring);
        }
    }

    public long failedCalls() {
        return failedCalls.sum();
    }

    /** One call. Where a blocking call would wait, it notes what for. One thread at a time works on it. */
    private final class Call<T> implements Guide.Waiter {
        private final CompletableFuture<T> result = new CompletableFuture<>();
        private final int count;
        private final Function<long[], T> toResult;

        /** Made at the first ID, so that batches which only wait take no memory. */
        private long[] ids = {};

        private int filled;
        private @Nullable Throwable failure;
        private long waitingSinceNanos;
        private boolean mustWait;
        private long retryAfterNanos;
        private @Nullable CompletableFuture<?> awaitedReply;

        Call(int count, Function<long[], T> toResult) {
            this.count = count;
            this.toResult = toResult;
        }

        /** Draws all that it can without waiting, and returns whether the call is over, in success or failure. */
        boolean draw(long waitedNanos) {
            int filledBefore = filled;
            mustWait = false;
            awaitedReply = null;
            try {
                while (filled < count && !mustWait) {
                    long id = attempt(filled == filledBefore ? waitedNanos : 0);
                    if (id > NO_ID) {
                        ids = filled == 0 ? new long[count] : ids;
                        ids[filled++] = id;
                        filled += cursor.takeRun(ids, filled);
                    }
                }
                return filled == count;
            } catch (Throwable e) {
                failure = e;
                return true;
            }
        }

        private long attempt(long waitedNanos) {
            cursor.checkOpen();
            long id = cursor.tryNextId();
            if (id == NO_ID) {
                id = cursor.isReserved() ? TOO_FAST : guide.attempt(waitedNanos, this);
            }
            if (id == TOO_FAST) {
                if (waitedNanos > settings.callTimeout().toNanos()) {
                    throw settings.overloaded();
                }
                sleep(cursor.napNanos());
            }
            return id;
        }

        void finish() {
            if (failure != null) {
                failedCalls.add(failure instanceof IdException ? 1 : 0);
                result.completeExceptionally(failure);
            } else if (filled == count) {
                result.complete(toResult.apply(ids));
            }
        }

        @Override
        public void sleep(long nanos) {
            mustWait = true;
            retryAfterNanos = nanos;
        }

        @Override
        public void await(CompletableFuture<?> reply, long nanos) {
            sleep(nanos);
            awaitedReply = reply;
        }
    }
}
