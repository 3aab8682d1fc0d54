package dev.sleet.segment.internal;

import dev.sleet.core.ClosedException;
import dev.sleet.core.IdEvent;
import dev.sleet.core.IdException;
import dev.sleet.core.IdListener;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.DatabaseStatus;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.internal.store.Grant;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An open database as generators see it: a store, time and timers. A simulation replaces these three and no more. */
public final class Backend implements IdDatabase {
    /** The longest that start-up and other one-off calls wait for a reply. */
    public static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final Duration MIGRATION_PATIENCE = Duration.ofMinutes(1);
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(1);
    private static final Logger LOG = LoggerFactory.getLogger("dev.sleet");

    private final Store store;
    private final Timeline timeline;
    private final Scheduler scheduler;
    private final Set<Tenant> tenants = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final LongAdder grants = new LongAdder();
    private final LongAdder grantNanos = new LongAdder();

    /** A generator or allocator, which has to stop before its database does. */
    @FunctionalInterface
    public interface Tenant {
        /** Stops issuing at once, and returns the completion of any last writes. It can be called again. */
        CompletableFuture<?> stop();
    }

    public Backend(Store store, Timeline timeline, Scheduler scheduler) {
        this.store = store;
        this.timeline = timeline;
        this.scheduler = scheduler;
    }

    /** Puts a store on real time, once it has answered. */
    public static Backend open(Store store) {
        Backend backend = new Backend(store, Timeline.system(), new ThreadScheduler());
        try {
            backend.call(Store.Queue.LEASE, Tables::clockMillis);
            return backend;
        } catch (RuntimeException e) {
            backend.close();
            throw e;
        }
    }

    public static Backend of(IdDatabase database) {
        return (Backend) Require.present("database", database);
    }

    /** Returns events that go to SLF4J and the listener. */
    public static Events events(IdListener listener) {
        return new Events(listener, (severity, line, cause) -> {
            switch (severity) {
                case INFO -> LOG.info(line, cause);
                case WARNING -> LOG.warn(line, cause);
                case ALARM -> LOG.error(line, cause);
            }
        });
    }

    /** Warns of each server setting that {@link Tables#durabilityRisks()} found. */
    public static void warnOfRisks(List<String> risks, Events events) {
        for (String risk : risks) {
            events.raise(
                    IdEvent.Code.DATABASE_NOT_DURABLE,
                    "With " + risk
                            + ", a crash of the database can lose commits and so repeat IDs. Change the setting.");
        }
    }

    /** Returns the typed error behind a failed future. */
    public static IdException failureOf(Throwable thrown) {
        Throwable cause =
                thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
        return cause instanceof IdException typed
                ? typed
                : new UnavailableException("A database request failed: " + cause, cause);
    }

    public Timeline timeline() {
        return timeline;
    }

    /** Starts a transaction. The future completes after its commit, or with an {@link IdException}. */
    public <T> CompletableFuture<T> transact(Store.Queue queue, Function<Tables, T> work) {
        return closed.get() ? CompletableFuture.failedFuture(closedError()) : store.transact(queue, work);
    }

    /** Starts a transaction that grants a segment, and counts it in the status. */
    public CompletableFuture<Grant> grant(Store.Queue queue, Function<Tables, Grant> work) {
        long sentAt = timeline.nanoTime();
        return transact(queue, work).thenApply(grant -> {
            grants.increment();
            grantNanos.add(timeline.nanoTime() - sentAt);
            return grant;
        });
    }

    /** Runs a transaction and waits for it. */
    public <T> T call(Store.Queue queue, Function<Tables, T> work) {
        return await(transact(queue, work), PATIENCE);
    }

    /** Returns the future's result, or throws an {@link IdException}. */
    public <T> T await(CompletableFuture<T> reply, Duration patience) {
        timeline.await(reply, patience.toNanos());
        if (!reply.isDone()) {
            throw new UnavailableException(
                    "The database gave no answer in " + patience.toSeconds() + " s. Check its load and the network.");
        }
        try {
            return reply.join();
        } catch (CompletionException e) {
            throw failureOf(e);
        }
    }

    /** Takes in a tenant, and runs its periodic task until the returned future is cancelled. */
    public Future<?> admit(Tenant tenant, Duration period, Runnable task) {
        tenants.add(tenant);
        if (closed.get()) {
            dismiss(tenant);
            throw closedError();
        }
        return scheduler.repeat(period.toNanos(), () -> {
            try {
                task.run();
            } catch (ClosedException e) {
                LOG.debug("A periodic task overlapped a close", e);
            } catch (RuntimeException e) {
                LOG.error("A periodic task failed, and will run again", e);
            }
        });
    }

    /** Stops a tenant, and gives its last writes a second. */
    public void dismiss(Tenant tenant) {
        CompletableFuture<?> stopped = tenant.stop();
        timeline.await(stopped, CLOSE_PATIENCE.toNanos());
        tenants.remove(tenant);
    }

    @Override
    public void migrate() {
        if (closed.get()) {
            throw closedError();
        }
        await(store.migrate(), MIGRATION_PATIENCE);
    }

    @Override
    public DatabaseStatus status() {
        return new DatabaseStatus(store.breaker(), grants.sum(), Duration.ofNanos(grantNanos.sum()));
    }

    @Override
    public void close() {
        timeline.await(stopTenants(), CLOSE_PATIENCE.toNanos());
        if (closed.compareAndSet(false, true)) {
            // One that was admitted during the wait can no longer write, but it must stop issuing.
            stopTenants().cancel(false);
            tenants.clear();
            scheduler.close();
            store.close();
        }
    }

    private CompletableFuture<?> stopTenants() {
        return CompletableFuture.allOf(tenants.stream().map(Tenant::stop).toArray(CompletableFuture<?>[]::new));
    }

    private static ClosedException closedError() {
        return new ClosedException("The IdDatabase is closed. Close it after the code that uses it has stopped.");
    }
}
