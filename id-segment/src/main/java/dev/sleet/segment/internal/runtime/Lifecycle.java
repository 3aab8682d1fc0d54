package dev.sleet.segment.internal.runtime;

import dev.sleet.core.ClosedException;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Timeline;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the timers of a database's generators and allocators, and stops those before the database closes. */
public final class Lifecycle {
    private static final Duration LAST_WRITES_TIMEOUT = Duration.ofSeconds(1);
    private static final Logger LOG = LoggerFactory.getLogger("dev.sleet");

    private final Timeline timeline;
    private final Scheduler scheduler;
    private final Set<Client> clients = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean closed = new AtomicBoolean();

    /** A generator or allocator, which has to stop before its database does. */
    @FunctionalInterface
    public interface Client {
        /** Stops issuing at once, and returns the completion of any last writes. It can be called again. */
        CompletableFuture<?> stop();
    }

    public Lifecycle(Timeline timeline, Scheduler scheduler) {
        this.timeline = timeline;
        this.scheduler = scheduler;
    }

    /** Registers a client, and runs its periodic task until the returned future is cancelled. */
    public Future<?> register(Client client, Duration period, Runnable task) {
        clients.add(client);
        if (closed.get()) {
            stop(client);
            throw closedError();
        }
        return scheduler.repeat(period.toNanos(), () -> runAndLogFailure(task));
    }

    /** Runs a short task once on the timer's thread, unless the future is cancelled or the database closes first. */
    public Future<?> runAfter(long delayNanos, Runnable task) {
        return scheduler.once(delayNanos, () -> runAndLogFailure(task));
    }

    /** Stops a client, and gives its last writes a second. */
    public void stop(Client client) {
        timeline.awaitUninterruptibly(client.stop(), LAST_WRITES_TIMEOUT.toNanos());
        clients.remove(client);
    }

    /** Stops every client and the timers, and returns true to the one caller that did so first. */
    public boolean close() {
        timeline.awaitUninterruptibly(stopClients(), LAST_WRITES_TIMEOUT.toNanos());
        if (!closed.compareAndSet(false, true)) {
            return false;
        }
        // A client that registered during the wait can no longer write, but it must stop issuing.
        stopClients().cancel(false);
        clients.clear();
        scheduler.close();
        return true;
    }

    boolean isClosed() {
        return closed.get();
    }

    static ClosedException closedError() {
        return new ClosedException("The IdDatabase is closed. Close it after the code that uses it has stopped.");
    }

    private CompletableFuture<?> stopClients() {
        return CompletableFuture.allOf(
                clients.stream().map(Lifecycle::stopOrLog).toArray(CompletableFuture<?>[]::new));
    }

    /** One client's failure to stop must not keep the others running, or the database open. */
    private static CompletableFuture<?> stopOrLog(Client client) {
        try {
            return client.stop();
        } catch (RuntimeException | Error e) {
            LOG.error("A generator or allocator failed to stop", e);
            return CompletableFuture.failedFuture(e);
        }
    }

    /** One thread runs all the timers, so no task waits for a listener. */
    private static void runAndLogFailure(Runnable task) {
        try {
            Events.runWithoutWaiting(task);
        } catch (ClosedException e) {
            LOG.debug("A timer's task overlapped a close", e);
        } catch (Exception e) {
            LOG.error("A timer's task failed", e);
        }
    }
}
