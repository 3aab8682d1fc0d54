package dev.sleet.hybrid.simulation;

import dev.sleet.core.UnavailableException;
import dev.sleet.hybrid.simulation.SharedDatabase.Weather;
import dev.sleet.segment.DatabaseStatus;
import dev.sleet.segment.internal.grant.LeaseResult;
import dev.sleet.segment.internal.ledger.Ledger;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** A process's way to the database. It delays and loses messages, and tells the checker what was committed and heard. */
final class Link implements Store {
    static final long USUAL_DELAY_MILLIS = 20;
    static final long LONGEST_DELAY_MILLIS = 4_000;

    private final Node node;
    private final SharedDatabase database;
    private final Promises promises;
    private final RandomGenerator random;

    /** The guard's token, as the process last heard it. */
    private String token = "";

    Link(Node node, SharedDatabase database, Promises promises) {
        this.node = node;
        this.database = database;
        this.promises = promises;
        this.random = node.random();
    }

    @Override
    public <T> CompletableFuture<T> transact(Queue queue, Function<Tables, T> work) {
        CompletableFuture<T> reply = new CompletableFuture<>();
        if (isStruck()) {
            // The client gives up, and the transaction commits after all.
            node.after(random.nextLong(100), () -> fail(queue, reply));
        }
        node.after(delay(), () -> {
            if (database.isDownFor(node) || isStruck()) {
                node.after(failureDelay(), () -> fail(queue, reply));
            } else {
                commit(queue, work, reply);
            }
        });
        return reply;
    }

    private <T> void commit(Queue queue, Function<Tables, T> work, CompletableFuture<T> reply) {
        if (queue == Queue.GUARD && database.failovers() > 0) {
            database.watchPause();
        }
        CompletableFuture<T> outcome = database.rows.transact(queue, work);
        Object result = outcome.isCompletedExceptionally() ? null : resultOf(outcome.join());
        LeaseResult.Held leased =
                result instanceof LeaseResult lease && lease.outcome() instanceof LeaseResult.Held held ? held : null;
        if (leased != null) {
            promises.committed(node, leased);
        }
        if (isStruck()) {
            node.after(failureDelay(), () -> fail(queue, reply));
            return;
        }
        String tokenAtCommit = token;
        node.after(delay(), () -> {
            if (outcome.isCompletedExceptionally()) {
                reply.completeExceptionally(
                        outcome.handle((value, thrown) -> thrown).join());
            } else if (!reply.isDone()) {
                if (result instanceof GuardReading guard) {
                    node.hearOfPause(guard.isPaused());
                    token = guard.server().token();
                }
                // A lease that arrives after the process has heard of a new token is in no report, and must be dropped.
                boolean isOvertaken = leased != null && !token.equals(tokenAtCommit);
                if (result == null || isOvertaken) {
                    node.failing.add(queue);
                } else if (outcome.join() instanceof Ledger.Committed<?>) {
                    promises.heard(node, result);
                    node.failing.remove(queue);
                }
                reply.complete(outcome.join());
            }
        });
    }

    private static Object resultOf(Object reply) {
        return reply instanceof Ledger.Committed<?> committed ? committed.result() : reply;
    }

    private void fail(Queue queue, CompletableFuture<?> reply) {
        if (!reply.isDone()) {
            node.failing.add(queue);
            reply.completeExceptionally(new UnavailableException("The simulation lost a message."));
        }
    }

    private boolean isStruck() {
        return database.weather() == Weather.STORMY && random.nextInt(6) == 0;
    }

    private long delay() {
        return isStruck() ? random.nextLong(LONGEST_DELAY_MILLIS) : random.nextLong(1, USUAL_DELAY_MILLIS);
    }

    private long failureDelay() {
        return random.nextBoolean() ? 1 : random.nextLong(LONGEST_DELAY_MILLIS);
    }

    @Override
    public CompletableFuture<?> migrate() {
        return database.rows.migrate();
    }

    @Override
    public DatabaseStatus.Breaker breaker() {
        return database.rows.breaker();
    }

    @Override
    public void close() {}
}
