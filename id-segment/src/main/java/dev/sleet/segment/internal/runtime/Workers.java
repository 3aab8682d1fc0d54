package dev.sleet.segment.internal.runtime;

import dev.sleet.core.ClosedException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Threads that run tasks in the order of their arrival, and complete the future of every one, whatever it throws.
 *
 * <p>The JDK's executors allocate in order to wait, so a full heap ends their threads and strands the tasks that are
 * queued. These threads wait on a monitor, which needs no memory.
 */
public final class Workers {
    private final ThreadFactory factory;
    private final int maxThreads;
    private final long idleNanos;

    // All guarded by this. The queue is linked, as an ArrayDeque loses its elements if it fails to grow.
    private final Queue<Job<?>> jobs = new ConcurrentLinkedQueue<>();
    private int threads;
    private int idleThreads;
    private boolean keepsOneThread;
    private boolean closed;

    private record Job<T>(Callable<T> task, CompletableFuture<T> reply) {
        void run() {
            T result = null;
            Throwable failure = null;
            try {
                result = task.call();
            } catch (Throwable e) {
                failure = e;
            }
            if (failure != null && FullHeap.errorBehind(failure) instanceof OutOfMemoryError) {
                // The reply's callbacks need memory too, and run only once.
                FullHeap.awaitRoom();
            }
            while (true) {
                try {
                    var unused = failure == null ? reply.complete(result) : reply.completeExceptionally(failure);
                    return;
                } catch (OutOfMemoryError e) {
                    // If the future is complete by now, the next round runs the callbacks that are left.
                    FullHeap.awaitRoom();
                }
            }
        }
    }

    /** Threads start as they are needed, and end after an idle minute. */
    public Workers(ThreadFactory factory, int maxThreads) {
        this(factory, maxThreads, Duration.ofMinutes(1));
    }

    public Workers(ThreadFactory factory, int maxThreads, Duration idleTime) {
        this.factory = factory;
        this.maxThreads = maxThreads;
        this.idleNanos = idleTime.toNanos();
    }

    public static ClosedException closedError() {
        return new ClosedException("The IdDatabase was closed before the request ran.");
    }

    public synchronized <T> CompletableFuture<T> submit(Callable<T> task) {
        if (closed) {
            return CompletableFuture.failedFuture(closedError());
        }
        Job<T> job = new Job<>(task, new CompletableFuture<>());
        if (threads < maxThreads && jobs.size() >= idleThreads) {
            startThread();
        }
        jobs.add(job);
        notifyAll();
        return job.reply();
    }

    /** Has one thread wait from now until the close, so that a task's sender need not start it. */
    public synchronized void keepOneThread() {
        keepsOneThread = true;
        if (threads == 0 && !closed) {
            startThread();
        }
    }

    private void startThread() {
        factory.newThread(this::serve).start();
        threads++;
    }

    /** Fails the tasks that have not begun. Each thread ends once it has finished the one in hand. */
    public void close() {
        synchronized (this) {
            closed = true;
            notifyAll();
        }
        for (Job<?> job = jobs.poll(); job != null; job = jobs.poll()) {
            job.reply().completeExceptionally(closedError());
        }
    }

    /** After a close, waits until the tasks in hand have ended, or until {@code System.nanoTime()} reaches the deadline. */
    public synchronized void awaitEnd(long deadlineNanos) {
        try {
            while (threads > 0 && deadlineNanos - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadlineNanos - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void serve() {
        while (true) {
            try {
                Job<?> job = nextJob();
                if (job == null) {
                    return;
                }
                job.run();
            } catch (Throwable e) {
                // The thread was interrupted, or had no memory to link code. Only a close or idleness ends it.
            }
        }
    }

    /** Returns null when the calling thread is to end. */
    private synchronized @Nullable Job<?> nextJob() throws InterruptedException {
        long deadlineNanos = System.nanoTime() + idleNanos;
        idleThreads++;
        try {
            while (!closed && jobs.isEmpty() && deadlineNanos - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadlineNanos - System.nanoTime());
            }
            while (!closed && jobs.isEmpty() && keepsOneThread && threads == 1) {
                wait();
            }
        } finally {
            idleThreads--;
        }
        if (Thread.interrupted()) {
            throw new InterruptedException("Left by a callback, and not meant for the next task");
        }
        Job<?> job = closed ? null : jobs.poll();
        if (job == null) {
            threads--;
            notifyAll();
        }
        return job;
    }
}
