package dev.sleet.segment.internal.runtime;

import java.lang.invoke.MethodHandles;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes threads that never keep the JVM alive, and remembers them so that a close can see them end. */
public final class DaemonThreads {
    private static final AtomicInteger NUMBERS = new AtomicInteger();

    static {
        FullHeap.loadAhead(MethodHandles.lookup(), FullHeap.class);
    }

    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

    public ThreadFactory named(String role) {
        return task -> {
            // No inherited thread-locals: the creator may be a request thread with a transaction or a tenant bound.
            Thread thread = new Thread(null, task, "sleet-" + role + "-" + NUMBERS.incrementAndGet(), 0, false);
            thread.setDaemon(true);
            threads.removeIf(old -> old.getState() == Thread.State.TERMINATED);
            threads.add(thread);
            return thread;
        };
    }

    /** Wakes the threads from pauses and from waits for a connection. */
    public void interrupt() {
        threads.stream()
                .filter(thread -> !thread.equals(Thread.currentThread()))
                .forEach(Thread::interrupt);
    }

    /** Waits for the threads to end. One that is stuck on a dead server is left to its socket timeout. */
    public void awaitEnd(Duration patience) {
        long deadlineNanos = System.nanoTime() + patience.toNanos();
        try {
            for (Thread thread : threads) {
                if (!thread.equals(Thread.currentThread())) {
                    TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNanos - System.nanoTime());
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
