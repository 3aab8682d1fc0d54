package dev.sleet.segment.internal.runtime;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** One daemon thread for all the timers of a database. */
final class ThreadScheduler implements Scheduler {
    private final DaemonThreads threads = new DaemonThreads();
    private final ScheduledThreadPoolExecutor executor =
            new ScheduledThreadPoolExecutor(1, threads.named("timer"), new ThreadPoolExecutor.DiscardPolicy());

    ThreadScheduler() {
        executor.setRemoveOnCancelPolicy(true);
    }

    @Override
    public Future<?> repeat(long periodNanos, Runnable task) {
        return executor.scheduleWithFixedDelay(task, periodNanos, periodNanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void close() {
        executor.shutdownNow();
        threads.awaitEnd(Duration.ofMillis(100));
    }
}
