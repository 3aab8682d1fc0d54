package dev.sleet.hybrid;

import static dev.sleet.core.internal.Timeline.NANOS_PER_MILLI;

import dev.sleet.core.UnavailableException;
import dev.sleet.segment.DatabaseStatus;
import dev.sleet.segment.internal.grant.LaneResult;
import dev.sleet.segment.internal.ledger.Ledger;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.memory.MemoryStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The in-memory store, behind a network that a test can slow down or break, and with a clock that it can step. */
final class FaultyStore implements Store {
    static final String REFUSAL = "The test refused the connection.";

    enum Link {
        UP,
        DOWN,
        /** Requests are never answered. */
        SILENT,
        /** Requests commit, and then fail. */
        LOSING_REPLIES
    }

    /** Every grant that was committed, whether or not its reply arrived. */
    final List<LaneResult> grants = new ArrayList<>();

    Link link = Link.UP;

    boolean leaseLinkIsDown;

    /** A transaction commits half way through this time. */
    long delayMillis;

    /** The clock is read half way through this time. */
    long clockTripMillis;

    long clockOffsetMillis;

    private final VirtualTimeline time;
    private final MemoryStore memory;
    private final List<Queue> requests = new ArrayList<>();

    FaultyStore(VirtualTimeline time) {
        this.time = time;
        this.memory = new MemoryStore(this::readClock);
    }

    int requests(Queue queue) {
        return Collections.frequency(requests, queue);
    }

    /** Runs a transaction as an operator would, past any fault. */
    <T> T directly(Function<Tables, T> work) {
        return memory.transact(Queue.KEYS, work).join();
    }

    @Override
    public <T> CompletableFuture<T> transact(Queue queue, Function<Tables, T> work) {
        requests.add(queue);
        return switch (leaseLinkIsDown && queue == Queue.LEASE ? Link.DOWN : link) {
            case UP -> deliver(queue, work);
            case DOWN -> refusal();
            case SILENT -> new CompletableFuture<>();
            case LOSING_REPLIES -> deliver(queue, work).thenCompose(lost -> refusal());
        };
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

    private <T> CompletableFuture<T> deliver(Queue queue, Function<Tables, T> work) {
        return travel().thenCompose(arrived -> memory.transact(queue, work)).thenCompose(result -> {
            if (result instanceof Ledger.Committed<?> committed && committed.result() instanceof LaneResult grant) {
                grants.add(grant);
            }
            return travel().thenApply(arrived -> result);
        });
    }

    private CompletableFuture<Boolean> travel() {
        if (delayMillis == 0) {
            return CompletableFuture.completedFuture(true);
        }
        CompletableFuture<Boolean> arrival = new CompletableFuture<>();
        time.schedule(delayMillis * NANOS_PER_MILLI / 2, () -> arrival.complete(true));
        return arrival;
    }

    private Instant readClock() {
        if (clockTripMillis == 0) {
            return Instant.ofEpochMilli(time.trueMillis() + clockOffsetMillis);
        }
        time.advance(clockTripMillis * NANOS_PER_MILLI / 2);
        Instant reading = Instant.ofEpochMilli(time.trueMillis() + clockOffsetMillis);
        time.advance(clockTripMillis * NANOS_PER_MILLI / 2);
        return reading;
    }

    private static <T> CompletableFuture<T> refusal() {
        return CompletableFuture.failedFuture(new UnavailableException(REFUSAL));
    }
}
