package dev.sleet.segment.internal.runtime;

import java.time.Duration;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One daemon thread for all the timers of a database. Nothing that a task throws ends the thread or that task's timer.
 * The JDK's scheduler drops a periodic task if the heap is full when it puts the task back, and leases would lapse.
 */
public final class ThreadScheduler implements Scheduler {
    private static final Logger LOG = LoggerFactory.getLogger("dev.sleet");
    private static final Duration CLOSE_PATIENCE = Duration.ofMillis(100);

    /** Far enough off to mean never, and near enough that adding it to the time cannot overflow. */
    private static final long LONGEST_DELAY_NANOS = Long.MAX_VALUE / 2;

    private final DaemonThreads threads = new DaemonThreads();
    private final long originNanos = System.nanoTime();

    // All guarded by this.
    private final NavigableSet<Timer> timers = new TreeSet<>(
            Comparator.<Timer>comparingLong(timer -> timer.dueAtNanos).thenComparingLong(timer -> timer.number));
    private long timersMade;
    private boolean started;
    private boolean closed;

    /** A task and its next time. It is a future so that it can be cancelled, and is done after its last run. */
    private final class Timer extends FutureTask<Boolean> {
        private final Runnable task;
        private final long delayNanos;
        private final boolean repeats;
        private final long number = timersMade++;
        private long dueAtNanos;

        Timer(Runnable task, long delayNanos, boolean repeats) {
            super(() -> true);
            this.task = task;
            this.delayNanos = Math.min(delayNanos, LONGEST_DELAY_NANOS);
            this.repeats = repeats;
        }

        void finish() {
            set(true);
        }

        @Override
        protected void done() {
            synchronized (ThreadScheduler.this) {
                timers.remove(this);
            }
        }
    }

    @Override
    public Future<?> repeat(long periodNanos, Runnable task) {
        return start(task, periodNanos, /* repeats= */ true);
    }

    @Override
    public Future<?> once(long delayNanos, Runnable task) {
        return start(task, delayNanos, /* repeats= */ false);
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            timers.clear();
            notifyAll();
        }
        threads.awaitEnd(CLOSE_PATIENCE);
    }

    private synchronized Timer start(Runnable task, long delayNanos, boolean repeats) {
        if (!started && !closed) {
            threads.named("timer").newThread(this::serve).start();
            started = true;
        }
        Timer timer = new Timer(task, delayNanos, repeats);
        schedule(timer);
        return timer;
    }

    private synchronized void schedule(Timer timer) {
        if (!closed && !timer.isDone()) {
            timer.dueAtNanos = nowNanos() + timer.delayNanos;
            timers.add(timer);
            if (timers.first().equals(timer)) {
                notifyAll();
            }
        }
    }

    private void serve() {
        // Kept across failures, so that a timer is not forgotten if there is no memory to put it back.
        Timer fired = null;
        while (true) {
            try {
                if (fired != null) {
                    repeatOrFinish(fired);
                    fired = null;
                }
                fired = awaitDue();
                if (fired == null) {
                    return;
                }
                runAndLogFailure(fired.task);
            } catch (InterruptedException e) {
                // Left by a task. Only a close ends this thread.
            } catch (Throwable e) {
                FullHeap.awaitRoom();
            }
        }
    }

    private void repeatOrFinish(Timer timer) {
        if (timer.repeats) {
            schedule(timer);
        } else {
            timer.finish();
        }
    }

    private static void runAndLogFailure(Runnable task) {
        try {
            task.run();
        } catch (Throwable e) {
            LOG.error("A timer's task failed", e);
        }
    }

    /** Takes the next timer out when it is due, or returns null after a close. */
    private synchronized @Nullable Timer awaitDue() throws InterruptedException {
        while (!closed) {
            long waitNanos = timers.isEmpty() ? LONGEST_DELAY_NANOS : timers.first().dueAtNanos - nowNanos();
            if (waitNanos <= 0) {
                // Not pollFirst, which allocates.
                Timer due = timers.first();
                timers.remove(due);
                return due;
            }
            TimeUnit.NANOSECONDS.timedWait(this, waitNanos);
        }
        return null;
    }

    private long nowNanos() {
        return System.nanoTime() - originNanos;
    }
}
