package dev.sleet.segment.internal.ledger;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.GuardStatus;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.Grants;
import dev.sleet.segment.internal.grant.Terms;
import dev.sleet.segment.internal.runtime.Lifecycle;
import dev.sleet.segment.internal.runtime.Transactions;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs the transactions that need the failover guard's leave, on one open database, and counts the segments granted. */
public final class Ledger {
    /** Longer than any pause that ends by itself. */
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(15);

    private static final Duration LOOK_AGAIN_AFTER = Duration.ofMillis(100);

    private final Transactions transactions;
    private final Timeline timeline;
    private final Holdings holdings = new Holdings();
    private final Guard guard;
    private final LongAdder grants = new LongAdder();
    private final LongAdder grantNanos = new LongAdder();

    /**
     * An attempt that the store has committed.
     *
     * @param result null if the attempt was refused
     * @param refusal why, unless it was for the guard's pause
     */
    public record Committed<T>(@Nullable T result, @Nullable IdException refusal, Attempt attempt) {}

    public Ledger(Transactions transactions, Timeline timeline, Lifecycle lifecycle) {
        this.transactions = transactions;
        this.timeline = timeline;
        this.guard = new Guard(transactions, timeline, lifecycle, holdings);
    }

    public Grants.ForGenerator forGenerator(Terms terms, Events events) {
        return new NamespaceLedger(this, terms, events);
    }

    /** Returns an allocator's side. The last grants of twice as many keys as it holds are remembered. */
    public Grants.ForAllocator forAllocator(CounterTable table, int maxKeys, Events events) {
        KeyLedger allocator = new KeyLedger(this, table, events);
        holdings.makeRoom(allocator, 2L * maxKeys);
        return allocator;
    }

    public GuardStatus guardStatus() {
        return guard.status();
    }

    public long grants() {
        return grants.sum();
    }

    public Duration grantTime() {
        return Duration.ofNanos(grantNanos.sum());
    }

    Guard guard() {
        return guard;
    }

    Holdings holdings() {
        return holdings;
    }

    Transactions transactions() {
        return transactions;
    }

    Timeline timeline() {
        return timeline;
    }

    /** Starts a transaction. The future completes before any event is raised, so a listener cannot hold back a grant. */
    <T> CompletableFuture<T> start(Store.Queue queue, Events events, Function<Attempt, T> work) {
        long sentAtNanos = timeline.nanoTime();
        CompletableFuture<T> reply = new CompletableFuture<>();
        var unused = transactions.start(queue, tables -> run(tables, work)).whenComplete((committed, thrown) -> {
            try {
                if (thrown != null) {
                    reply.completeExceptionally(thrown);
                    return;
                }
                try {
                    reply.complete(accept(committed, queue, sentAtNanos));
                } catch (IdException e) {
                    reply.completeExceptionally(e);
                }
                committed.attempt().raiseEvents(events);
            } catch (RuntimeException | Error e) {
                reply.completeExceptionally(e);
            }
        });
        return reply;
    }

    /** As {@link #start}, but it spares the database a request that is known to meet the pause. */
    <T> CompletableFuture<T> startUnlessPaused(Store.Queue queue, Events events, Function<Attempt, T> work) {
        return guard.isKnownToBePaused() ? CompletableFuture.failedFuture(guard.refusal()) : start(queue, events, work);
    }

    /** Runs a transaction, waits for it and for the end of any pause, and raises its events on the calling thread. */
    <T> T call(Store.Queue queue, Events events, Function<Attempt, T> work) {
        long startedAtNanos = timeline.nanoTime();
        while (true) {
            guard.catchUp(queue);
            try {
                if (guard.isKnownToBePaused()) {
                    throw guard.refusal();
                }
                Committed<T> committed = transactions.call(queue, tables -> run(tables, work));
                try {
                    return accept(committed, queue, startedAtNanos);
                } finally {
                    committed.attempt().raiseEvents(events);
                }
            } catch (UnavailableException e) {
                if (!e.is(IdException.Reason.PAUSED)
                        || timeline.nanoTime() - startedAtNanos > LONGEST_PAUSE.toNanos()) {
                    throw e;
                }
            }
            timeline.sleep(LOOK_AGAIN_AFTER.toNanos());
        }
    }

    /** Checks the tables, and warns of server settings that lose commits. */
    void checkAtStart(Store.Queue queue, Events events, Consumer<Tables> check) {
        List<String> risks = transactions.call(queue, tables -> {
            check.accept(tables);
            return tables.durabilityRisks();
        });
        for (String risk : risks) {
            events.raise(
                    IdEvent.Code.DATABASE_NOT_DURABLE,
                    "With " + risk + ", a crash of the database can lose commits, so each restart counts as a failover"
                            + " and leaves gaps. Change the setting.");
        }
    }

    /** A refusal is committed too, as the attempt may have fenced the database before it. */
    private <T> Committed<T> run(Tables tables, Function<Attempt, T> work) {
        Attempt attempt = new Attempt(tables, guard);
        try {
            return new Committed<>(work.apply(attempt), null, attempt);
        } catch (Attempt.Refused e) {
            return new Committed<>(null, (IdException) e.getCause(), attempt);
        }
    }

    private <T> T accept(Committed<T> committed, Store.Queue queue, long sentAtNanos) {
        T result = committed.result();
        Attempt attempt = committed.attempt();
        attempt.confirm();
        IdException refusal = committed.refusal();
        if (refusal != null) {
            throw refusal;
        }
        if (result == null || !guard.reporter().accept(attempt)) {
            guard.pollNow(queue);
            throw guard.refusal();
        }
        grants.add(attempt.segments());
        grantNanos.add(attempt.segments() * (timeline.nanoTime() - sentAtNanos));
        return result;
    }
}
