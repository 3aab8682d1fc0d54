package dev.sleet.segment.internal.runtime;

import dev.sleet.core.ClosedException;
import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Timeline;
import java.time.Duration;
import java.util.List;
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

    /** The clients that have been suspended, and have not resumed yet. */
    private final Set<Client> awaitingResume = ConcurrentHashMap.newKeySet();

    private volatile boolean suspended;

    /** A generator or allocator, which has to stop before its database does. */
    @FunctionalInterface
    public interface Client {
        /** Stops issuing at once, and returns the completion of any last writes. It can be called again. */
        CompletableFuture<?> stop();

        /** Gives back what only the database can take back, and returns the completion of that. */
        default CompletableFuture<?> beforeSuspend() {
            return CompletableFuture.completedFuture(true);
        }

        /** Forgets what is left in memory. No request can be sent by now. */
        default void afterSuspend() {}

        /** Starts again, and may wait for the database. If it throws, it is called again at the next resume. */
        default void resume() {}
    }

    public Lifecycle(Timeline timeline, Scheduler scheduler) {
        this.timeline = timeline;
        this.scheduler = scheduler;
    }

    /** Registers a client, and runs its periodic task until the returned future is cancelled, except while suspended. */
    public Future<?> register(Client client, Duration period, Runnable task) {
        register(client);
        return scheduler.repeat(period.toNanos(), () -> {
            if (!suspended) {
                runAndLogFailure(task);
            }
        });
    }

    public void register(Client client) {
        clients.add(client);
        if (closed.get()) {
            stop(client);
            throw closedError();
        }
    }

    public void unregister(Client client) {
        clients.remove(client);
        awaitingResume.remove(client);
    }

    /** Runs a short task once on the timer's thread, unless the future is cancelled or the database closes first. */
    public Future<?> runAfter(long delayNanos, Runnable task) {
        return scheduler.once(delayNanos, () -> runAndLogFailure(task));
    }

    /** Stops a client, and gives its last writes a second. */
    public void stop(Client client) {
        timeline.awaitUninterruptibly(client.stop(), LAST_WRITES_TIMEOUT.toNanos());
        unregister(client);
    }

    /** Has every client give up all that it holds, and refuses requests until {@link #resume}. */
    public void suspend() {
        awaitingResume.addAll(clients);
        CompletableFuture<?> lastWrites = CompletableFuture.allOf(
                awaitingResume.stream().map(Client::beforeSuspend).toArray(CompletableFuture<?>[]::new));
        timeline.awaitUninterruptibly(lastWrites, LAST_WRITES_TIMEOUT.toNanos());
        suspended = true;
        clients.forEach(Client::afterSuspend);
    }

    public void resume() {
        suspended = false;
        for (Client client : List.copyOf(awaitingResume)) {
            client.resume();
            awaitingResume.remove(client);
        }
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
        awaitingResume.clear();
        scheduler.close();
        return true;
    }

    boolean isClosed() {
        return closed.get();
    }

    boolean isSuspended() {
        return suspended;
    }

    public static UnavailableException suspendedError() {
        return new UnavailableException(
                IdException.Reason.PAUSED,
                "Sleet has given up its leases and buffers, as the application is stopped.",
                "Start it again.",
                null);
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
