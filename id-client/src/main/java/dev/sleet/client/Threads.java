package dev.sleet.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;

/** A client's threads, which start when they are needed and end when they are idle. */
final class Threads {
    private static final int KEY_REFILLS_AT_ONCE = 8;

    // IDs have a thread of their own, so that slow keys cannot hold them up.
    private final ScheduledThreadPoolExecutor idRefills = scheduler("sleet-client-ids", 1);
    private final ScheduledThreadPoolExecutor keyRefills = scheduler("sleet-client-keys", KEY_REFILLS_AT_ONCE);
    private final ExecutorService requests = Executors.newCachedThreadPool(daemons("sleet-client-http"));

    @SuppressWarnings("FutureReturnValueIgnored") // A buffer records its own failures.
    void scheduleForIds(Runnable task, long delayNanos) {
        idRefills.schedule(task, delayNanos, NANOSECONDS);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    void scheduleForKeys(Runnable task, long delayNanos) {
        keyRefills.schedule(task, delayNanos, NANOSECONDS);
    }

    /** Starts work that may block on the network. */
    <T> Future<T> start(Callable<T> request) {
        try {
            return requests.submit(request);
        } catch (RejectedExecutionException e) {
            throw SleetClientException.closed();
        }
    }

    boolean isClosed() {
        return requests.isShutdown();
    }

    void close() {
        requests.shutdownNow();
        idRefills.shutdownNow();
        keyRefills.shutdownNow();
    }

    private static ScheduledThreadPoolExecutor scheduler(String name, int size) {
        ScheduledThreadPoolExecutor executor =
                new ScheduledThreadPoolExecutor(size, daemons(name), new ThreadPoolExecutor.DiscardPolicy());
        executor.setKeepAliveTime(60, SECONDS);
        executor.allowCoreThreadTimeOut(true);
        return executor;
    }

    private static ThreadFactory daemons(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }
}
