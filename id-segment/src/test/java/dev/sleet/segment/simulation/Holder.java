package dev.sleet.segment.simulation;

import static dev.sleet.core.internal.Timeline.NANOS_PER_MILLI;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdLayout;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Events;
import dev.sleet.segment.DatabaseStatus;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.Grants;
import dev.sleet.segment.internal.grant.LeaseResult;
import dev.sleet.segment.internal.grant.Terms;
import dev.sleet.segment.internal.runtime.Scheduler;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;

/** One life of one process: the real ledger, behind a network that delays its messages and can cut it off. */
final class Holder implements Store, Scheduler {
    private static final long LONGEST_DELAY_NANOS = 40 * NANOS_PER_MILLI;

    final String name;
    final Grants.ForAllocator keys;
    final Grants.ForGenerator namespace;
    final Duration leaseHorizon;

    /** Whether the reply that is being delivered was on its way at the latest loss. */
    boolean hearsOfLostGrant;

    boolean isDead;
    long cutOffUntilMillis;

    /** The lease, and the token of its claim. A request is under way while the flag is set. */
    LeaseResult.Held lease;

    int claims;
    boolean isAskingForLease;

    private final Database database;
    private final VirtualTimeline time;

    Holder(String name, Database database, VirtualTimeline time, Duration leaseHorizon, Consumer<IdEvent> listener) {
        this.name = name;
        this.database = database;
        this.time = time;
        this.leaseHorizon = leaseHorizon;
        Backend backend = new Backend(this, time, this);
        Events events = new Events(listener::accept, (severity, line, cause) -> {}, code -> {}, time);
        this.keys = backend.grantsFor(CounterTable.ID_SEGMENT, 1, events);
        this.namespace = backend.grantsFor(
                new Terms(
                        "default",
                        IdLayout.DEFAULT,
                        0,
                        LossSimulation.WORKERS - 1,
                        leaseHorizon,
                        LossSimulation.SKEW,
                        name),
                events);
    }

    String token() {
        return name + "/" + claims;
    }

    /** Returns whether nothing keeps this process from reporting. */
    boolean isInTouch() {
        return !isDead && time.trueMillis() >= cutOffUntilMillis;
    }

    @Override
    public <T> CompletableFuture<T> transact(Queue queue, Function<Tables, T> work) {
        CompletableFuture<T> reply = new CompletableFuture<>();
        afterDelay(() -> {
            CompletableFuture<T> outcome = isInTouch()
                    ? database.transact(work)
                    : CompletableFuture.failedFuture(new UnavailableException("The process is cut off."));
            int starts = database.starts();
            afterDelay(() -> {
                hearsOfLostGrant = database.starts() != starts;
                var unused = outcome.handle((result, thrown) ->
                        thrown == null ? reply.complete(result) : reply.completeExceptionally(thrown));
            });
        });
        return reply;
    }

    private void afterDelay(Runnable step) {
        time.schedule(time.random().nextLong(LONGEST_DELAY_NANOS), () -> {
            if (!isDead) {
                step.run();
            }
        });
    }

    @Override
    public Future<?> repeat(long periodNanos, Runnable task) {
        time.schedule(periodNanos, () -> {
            if (!isDead) {
                task.run();
                var unused = repeat(periodNanos, task);
            }
        });
        return new CompletableFuture<>();
    }

    @Override
    public CompletableFuture<?> migrate() {
        throw new UnsupportedOperationException();
    }

    @Override
    public DatabaseStatus.Breaker breaker() {
        return DatabaseStatus.Breaker.CLOSED;
    }

    @Override
    public void close() {
        isDead = true;
    }

    @Override
    public String toString() {
        return name;
    }
}
