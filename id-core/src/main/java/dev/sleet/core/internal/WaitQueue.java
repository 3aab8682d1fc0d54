package dev.sleet.core.internal;

import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Does the waiting for the calls of one generator or allocator that could not be served from memory. A
 * {@link WaitingCall} only makes attempts, and says after each what it has to wait for.
 *
 * <p>A blocking call waits on its own thread. An asynchronous call joins a queue, which one thread serves. All calls have
 * the same timeout, so the first in the queue has the earliest deadline, and it alone needs a timer. The others are tried
 * when they come first, or when the reply that they wait for arrives.
 *
 * <p>There is one rule for deadlines: a call waits in short stretches, and no stretch counts for more than twice the
 * longest. So a pause of the whole process, in which nobody could read the database's reply, fails no call.
 */
public final class WaitQueue {
    /** Bounds the memory that an outage can take. */
    private static final int MOST_QUEUED_CALLS = 100_000;

    private static final long LONGEST_STRETCH_NANOS = Duration.ofMillis(100).toNanos();
    private static final int STRETCHES_PER_TIMEOUT = 10;

    /** Long enough that a busy service does not start a thread for each reply. */
    private static final Duration THREAD_KEEP_ALIVE = Duration.ofSeconds(1);

    private final Timeline timeline;
    private final long stretchNanos;
    private final Timer timer;

    /** Completes the futures that had to wait, so that what is chained to them can hold up no request and no timer. */
    private final Executor servingThread;

    /** Above 0 while the queue is being served. Whoever raises it from 0 starts the serving. */
    private final AtomicInteger wakeUps = new AtomicInteger();

    /** The queued calls whose reply has come, or which have been cancelled. */
    private final Queue<Queued<?>> woken = new ConcurrentLinkedQueue<>();

    // The monitor guards the fields from here on. It is never held during an attempt.
    private final Set<Queued<?>> queue = new LinkedHashSet<>();
    private volatile int size;
    private long countedNanos;
    private long countedAtNanos;
    private long alarmAtNanos;

    /** Runs a short task once, after a delay. */
    @FunctionalInterface
    public interface Timer {
        void runAfter(long delayNanos, Runnable task);
    }

    public WaitQueue(Timeline timeline, Duration callTimeout, Timer timer) {
        this.timeline = timeline;
        this.stretchNanos = Math.min(callTimeout.toNanos() / STRETCHES_PER_TIMEOUT, LONGEST_STRETCH_NANOS);
        this.timer = timer;
        this.servingThread = timeline.threadForUserCode("async", THREAD_KEEP_ALIVE);
        this.countedAtNanos = timeline.nanoTime();
        this.alarmAtNanos = countedAtNanos;
    }

    /** Makes a call that never waits, and returns its outcome in the shape that {@link #submit} gives. */
    public static <T> CompletableFuture<T> outcomeOf(Supplier<T> call) {
        try {
            return CompletableFuture.completedFuture(call.get());
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Returns the longest that a call waits between two attempts. */
    public long stretchNanos() {
        return stretchNanos;
    }

    /** Sees a call to its end on the calling thread. An interrupt ends the wait, and the thread keeps its flag. */
    public long[] await(WaitingCall call) {
        try {
            long waitedNanos = 0;
            while (true) {
                long startNanos = timeline.nanoTime();
                long[] ids = call.attemptUntilItWaits(waitedNanos);
                if (ids != null) {
                    return ids;
                }
                long nanos = Math.min(call.waitNanos(), stretchNanos);
                CompletableFuture<?> reply = call.awaitedReply();
                if (reply == null) {
                    timeline.sleep(nanos);
                } else {
                    timeline.await(reply, nanos);
                }
                waitedNanos += withoutPause(timeline.nanoTime() - startNanos);
            }
        } catch (Throwable e) {
            long[] ids = call.withdraw();
            if (ids != null) {
                return ids;
            }
            if (e instanceof IdException failure) {
                call.failed(failure);
            }
            throw e;
        }
    }

    /**
     * Tries a call on the calling thread, and queues it if it has to wait. If the future fails, it does so with an
     * {@link IdException} that is not wrapped in another exception.
     */
    public <T> CompletableFuture<T> submit(WaitingCall call, Function<long[], T> toResult) {
        Queued<T> queued = new Queued<>(call, toResult);
        if (!Events.withoutWaiting(() -> queued.tryToEnd(0))) {
            enqueue(queued);
        }
        return queued.future;
    }

    /** As {@link #submit}, but the call makes no attempt before those that are already queued have ended. */
    public <T> CompletableFuture<T> submitInTurn(WaitingCall call, Function<long[], T> toResult) {
        if (isEmpty()) {
            return submit(call, toResult);
        }
        Queued<T> queued = new Queued<>(call, toResult);
        enqueue(queued);
        return queued.future;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    /** Has the first queued call try again now. It does no harm at any time, and makes up for a timer that was lost. */
    public void wake() {
        if ((isEmpty() && woken.isEmpty()) || wakeUps.getAndIncrement() != 0) {
            return;
        }
        try {
            servingThread.execute(this::serveUntilQuiet);
        } catch (Throwable e) {
            abandonQueue(e);
        }
    }

    private void enqueue(Queued<?> queued) {
        if (size >= MOST_QUEUED_CALLS) {
            queued.fail(new UnavailableException(MOST_QUEUED_CALLS
                    + " asynchronous calls are already waiting for IDs. Retry later, or ask for IDs in batches."));
            return;
        }
        // Read now, because the call belongs to the serving thread once it is in the queue.
        CompletableFuture<?> reply = queued.call.awaitedReply();
        queued.subscribedTo = reply;
        boolean needsServing = addLast(queued);
        if (reply != null) {
            var unused = reply.thenRun(queued::wakeUp);
        }
        var unused = queued.future.whenComplete((result, thrown) -> {
            if (queued.future.isCancelled()) {
                queued.wakeUp();
            }
        });
        if (needsServing) {
            wake();
        }
    }

    private void serveUntilQuiet() {
        try {
            int seen;
            do {
                seen = wakeUps.get();
                Events.runWithoutWaiting(this::serve);
            } while (!wakeUps.compareAndSet(seen, 0));
        } catch (Throwable e) {
            abandonQueue(e);
        }
    }

    /** Serves the calls that have been woken, and then those at the front. */
    private void serve() {
        for (Queued<?> queued = woken.poll(); queued != null; queued = woken.poll()) {
            advance(queued);
        }
        for (Queued<?> first = first(); first != null; first = first()) {
            if (!advance(first)) {
                setAlarm(Math.min(first.call.waitNanos(), stretchNanos));
                return;
            }
        }
    }

    /** Makes an attempt, and returns whether the call has left its place in the queue. */
    private boolean advance(Queued<?> queued) {
        if (queued.tryToEnd(countedNanos() - queued.joinedAtNanos)) {
            return true;
        }
        if (queued.call.madeProgress()) {
            addLast(queued);
            return true;
        }
        queued.wakeUpOn(queued.call.awaitedReply());
        return false;
    }

    /** With no thread or no timer, as when the heap is full, nothing would ever complete the queued calls. */
    private void abandonQueue(Throwable cause) {
        try {
            woken.clear();
            for (Queued<?> first = first(); first != null; first = first()) {
                first.fail(cause);
            }
        } finally {
            wakeUps.set(0);
        }
        // A call that arrived just before the reset could not start the serving.
        wake();
    }

    /** Returns whether the queue has to be served now, because no alarm would do so in time. */
    private synchronized boolean addLast(Queued<?> queued) {
        queued.joinedAtNanos = countedNanos();
        queue.remove(queued);
        queue.add(queued);
        size = queue.size();
        return size == 1 || countedAtNanos - alarmAtNanos >= 0;
    }

    private void remove(Queued<?> queued) {
        if (!isEmpty()) {
            synchronized (this) {
                queue.remove(queued);
                size = queue.size();
            }
        }
    }

    private synchronized @Nullable Queued<?> first() {
        return queue.isEmpty() ? null : queue.iterator().next();
    }

    private synchronized void setAlarm(long delayNanos) {
        long nanos = timeline.nanoTime();
        long leftNanos = alarmAtNanos - nanos;
        if (leftNanos <= 0 || leftNanos > delayNanos) {
            timer.runAfter(delayNanos, this::wake);
            alarmAtNanos = nanos + delayNanos;
        }
    }

    /** Reads the queue's clock, which leaves pauses out. It is read after every stretch for as long as a call waits. */
    private synchronized long countedNanos() {
        long nanos = timeline.nanoTime();
        countedNanos += withoutPause(nanos - countedAtNanos);
        countedAtNanos = nanos;
        return countedNanos;
    }

    private long withoutPause(long elapsedNanos) {
        return Math.min(elapsedNanos, 2 * stretchNanos);
    }

    /** An asynchronous call and its future. */
    private final class Queued<T> {
        private final WaitingCall call;
        private final Function<long[], T> toResult;
        private final CompletableFuture<T> future = new CompletableFuture<>();
        private long joinedAtNanos;
        private @Nullable CompletableFuture<?> subscribedTo;

        Queued(WaitingCall call, Function<long[], T> toResult) {
            this.call = call;
            this.toResult = toResult;
        }

        /** Makes an attempt, and returns whether the call is over. */
        boolean tryToEnd(long waitedNanos) {
            if (future.isDone()) {
                call.withdraw();
                remove(this);
                return true;
            }
            try {
                long[] ids = call.attemptUntilItWaits(waitedNanos);
                if (ids == null) {
                    return false;
                }
                succeed(ids);
            } catch (Throwable e) {
                fail(e);
            }
            return true;
        }

        private void succeed(long[] ids) {
            remove(this);
            try {
                future.complete(toResult.apply(ids));
            } catch (Throwable e) {
                future.completeExceptionally(WaitingCall.asIdException(e));
            }
        }

        void fail(Throwable thrown) {
            long[] ids = call.withdraw();
            if (ids != null) {
                succeed(ids);
                return;
            }
            IdException failure = WaitingCall.asIdException(thrown);
            remove(this);
            call.failed(failure);
            future.completeExceptionally(failure);
        }

        @SuppressWarnings("ReferenceEquality") // A reply is known by its identity.
        void wakeUpOn(@Nullable CompletableFuture<?> reply) {
            if (reply != null && reply != subscribedTo) {
                subscribedTo = reply;
                var unused = reply.thenRun(this::wakeUp);
            }
        }

        void wakeUp() {
            woken.add(this);
            wake();
        }
    }
}
