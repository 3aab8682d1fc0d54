package dev.sleet.segment;

import dev.sleet.core.IdException;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.memory.MemoryStore;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Deque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;

/** A store in memory on which a test decides when each transaction runs, and when its reply arrives. */
final class HeldStore implements Store {
    private final MemoryStore memory;
    private final Deque<Held<?>> held = new ConcurrentLinkedDeque<>();
    private volatile boolean holding;
    private volatile Runnable onHeld = () -> {};

    HeldStore() {
        this(InstantSource.system());
    }

    HeldStore(InstantSource clock) {
        this.memory = new MemoryStore(clock);
    }

    final class Held<T> {
        private final Function<Tables, T> work;
        private final CompletableFuture<T> reply = new CompletableFuture<>();

        private Held(Function<Tables, T> work) {
            this.work = work;
        }

        /** Runs the transaction, and returns the action that delivers its reply. */
        Runnable commit() {
            return memory.transact(Queue.KEYS, work)
                    .<Runnable>handle((result, thrown) ->
                            thrown == null ? () -> reply.complete(result) : () -> reply.completeExceptionally(thrown))
                    .join();
        }

        void finish() {
            commit().run();
        }

        void fail(IdException cause) {
            reply.completeExceptionally(cause);
        }
    }

    void hold(boolean holding) {
        this.holding = holding;
    }

    /** Makes each later transaction run and reply after the latency, in virtual time. */
    void delayOn(VirtualTimeline time, Duration latency) {
        holding = true;
        onHeld = () -> time.schedule(latency.toNanos(), () -> next().finish());
    }

    int waiting() {
        return held.size();
    }

    Held<?> next() {
        return Draws.eventually().until(held::poll, Objects::nonNull);
    }

    @Override
    public <T> CompletableFuture<T> transact(Queue queue, Function<Tables, T> work) {
        if (!holding || queue == Queue.GUARD) {
            return memory.transact(queue, work);
        }
        Held<T> transaction = new Held<>(work);
        held.add(transaction);
        onHeld.run();
        return transaction.reply;
    }

    @Override
    public CompletableFuture<?> migrate() {
        return memory.migrate();
    }

    @Override
    public DatabaseStatus.Breaker breaker() {
        return memory.breaker();
    }

    @Override
    public void close() {}
}
