package dev.sleet.segment.internal.ledger;

import dev.sleet.core.IdEvent;
import dev.sleet.core.internal.Events;
import dev.sleet.segment.GuardStatus;
import dev.sleet.segment.internal.runtime.Transactions;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Runs the transactions of one generator or allocator, and tells its listener what the guard found in them. */
final class GuardWatch {
    private final Transactions transactions;
    private final GuardMemory memory;
    private final Events events;
    private final Events.Condition suspended = new Events.Condition();
    private final AtomicReference<@Nullable Long> reportedGeneration = new AtomicReference<>();

    GuardWatch(LedgerContext context, Events events) {
        this.transactions = context.transactions();
        this.memory = context.guardMemory();
        this.events = events;
    }

    GuardMemory memory() {
        return memory;
    }

    <T> CompletableFuture<T> start(Store.Queue queue, Function<GuardedTransaction, T> work) {
        return grant(queue, work, result -> 0);
    }

    /** The future completes before any event is raised, so a listener cannot hold back a grant. */
    <T> CompletableFuture<T> grant(Store.Queue queue, Function<GuardedTransaction, T> work, ToIntFunction<T> segments) {
        Attempts<T> attempts = new Attempts<>(work);
        CompletableFuture<T> reply = new CompletableFuture<>();
        var unused = transactions.grant(queue, attempts, segments).whenComplete((result, thrown) -> {
            try {
                if (thrown != null) {
                    reply.completeExceptionally(thrown);
                    return;
                }
                List<IdEvent> toRaise = attempts.committed();
                reply.complete(result);
                raise(toRaise);
            } catch (RuntimeException | Error e) {
                reply.completeExceptionally(e);
            }
        });
        return reply;
    }

    /** Runs a transaction, waits for it, and raises its events on the calling thread. */
    <T> T call(Store.Queue queue, Function<GuardedTransaction, T> work) {
        Attempts<T> attempts = new Attempts<>(work);
        T result = transactions.call(queue, attempts);
        raise(attempts.committed());
        return result;
    }

    /** Warns of each server setting that {@link Tables#durabilityRisks()} found. */
    void warnOfRisks(List<String> risks) {
        for (String risk : risks) {
            events.raise(
                    IdEvent.Code.DATABASE_NOT_DURABLE,
                    "With " + risk
                            + ", a crash of the database can lose commits and so repeat IDs. Change the setting.");
        }
    }

    private void raise(List<IdEvent> toRaise) {
        toRaise.forEach(event -> events.raise(event.code(), event.message()));
    }

    private void noteChanges(GuardedTransaction transaction, GuardReading guard) {
        long generation = guard.generation();
        Long reported = reportedGeneration.getAndUpdate(old -> old == null ? generation : Math.max(old, generation));
        if (reported == null ? transaction.hasFenced() : generation > reported) {
            transaction.raiseAfterCommit(
                    IdEvent.Code.DATABASE_CHANGED,
                    "The database is on another server, or has lost writes. The failover guard has fenced it, and is at"
                            + " generation " + generation + ". Nothing needs doing, unless more than maxLostTime="
                            + guard.row().settings().maxLostTime()
                            + " of commits was lost. `sleet status` shows more.");
        }
        if (suspended.begins(guard.state() == GuardStatus.State.SUSPENDED)) {
            transaction.raiseAfterCommit(
                    IdEvent.Code.DATABASE_KEEPS_CHANGING,
                    "The database's server has changed three times in ten minutes, so the failover guard has stopped"
                            + " fencing. Either several servers take writes, which repeats IDs: point the URL at one."
                            + " Or this is one cluster with many front ends: switch the guard off.");
        }
        if (guard.state() == GuardStatus.State.UNAVAILABLE && memory.shouldWarnOfNoGuard()) {
            String fix = guard.access() == GuardReading.Access.NO_TABLES
                    ? "Run migration V2, with `sleet migrate` or db.migrate(), and let this account use its tables."
                    : GuardReading.NEEDED_GRANTS;
            transaction.raiseAfterCommit(
                    IdEvent.Code.FAILOVER_UNGUARDED,
                    "Failovers are unguarded: one that loses commits would repeat IDs. " + fix);
        }
    }

    /** The store may run the work several times. Only the last attempt can have been committed. */
    private final class Attempts<T> implements Function<Tables, T> {
        private final Function<GuardedTransaction, T> work;
        private volatile @Nullable GuardedTransaction last;

        Attempts(Function<GuardedTransaction, T> work) {
            this.work = work;
        }

        @Override
        public T apply(Tables tables) {
            GuardedTransaction transaction = new GuardedTransaction(tables, memory.highestGeneration());
            T result = work.apply(transaction);
            last = transaction;
            return result;
        }

        List<IdEvent> committed() {
            GuardedTransaction transaction = Objects.requireNonNull(last);
            GuardReading guard = transaction.guard();
            if (guard != null) {
                memory.remember(guard);
                noteChanges(transaction, guard);
            }
            return transaction.committed();
        }
    }
}
