package dev.sleet.server.internal.http;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Bounds the calls that wait for IDs. A <em>source</em> is what a call draws from: a key, a number or the generator.
 *
 * <p>A call cannot be taken back once it is made, so it is admitted or refused before anyone knows whether it will wait.
 * When all places are taken, a source that has issued before and has no call waiting is admitted all the same. Its IDs
 * are most likely in memory, so neither unknown keys nor keys that have run dry can starve it.
 */
final class WaitingCalls {
    /** Bounds the names kept to about 2 MB. */
    private static final int MOST_PROVEN_SOURCES = 10_000;

    private final Limits limits;
    private final Context eventLoop;
    private final LimitAlarm alarm;
    private final Map<String, Integer> waitingBySource = new HashMap<>();

    /** The sources that have issued, the most recent last. */
    private final Set<String> proven = new LinkedHashSet<>();

    /** Only the event loop changes it, but a scrape reads it from another thread. */
    private final AtomicInteger waiting = new AtomicInteger();

    WaitingCalls(Limits limits, Context eventLoop, MeterRegistry registry) {
        this.limits = limits;
        this.eventLoop = eventLoop;
        this.alarm = new LimitAlarm(
                registry,
                "waiting_calls",
                "Too many calls are waiting for IDs, so more are being refused. Check the database, and look for a"
                        + " client that asks for unknown keys.");
        Gauge.builder("sleet.server.calls.waiting", waiting::get)
                .description("Calls that wait for the database or the clock")
                .register(registry);
    }

    /** Makes the call if there is room for it. The result arrives on the event loop. */
    <T> Future<T> draw(String source, Supplier<CompletableFuture<T>> call) {
        if (!hasRoomFor(source)) {
            alarm.raise();
            return Future.failedFuture(new Problem(503, "Too many calls are waiting for IDs already. Retry shortly."));
        }
        CompletableFuture<T> result = call.get();
        if (result.isDone() && !result.isCompletedExceptionally()) {
            markProven(source);
            return Future.succeededFuture(result.join());
        }
        waiting.incrementAndGet();
        waitingBySource.merge(source, 1, Integer::sum);
        return Future.fromCompletionStage(result, eventLoop).andThen(outcome -> {
            waiting.decrementAndGet();
            waitingBySource.computeIfPresent(source, (name, calls) -> calls == 1 ? null : calls - 1);
            if (outcome.succeeded()) {
                markProven(source);
            }
        });
    }

    private boolean hasRoomFor(String source) {
        int ofThisSource = waitingBySource.getOrDefault(source, 0);
        if (waiting.get() < limits.waitingCalls()) {
            return ofThisSource < limits.waitingCallsPerSource();
        }
        return ofThisSource == 0 && proven.contains(source);
    }

    private void markProven(String source) {
        proven.remove(source);
        proven.add(source);
        if (proven.size() > MOST_PROVEN_SOURCES) {
            proven.remove(proven.iterator().next());
        }
    }
}
