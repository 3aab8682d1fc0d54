package dev.sleet.server.internal.http;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;

/**
 * Draws the values for one request, and folds them into runs. It gives at least one value, but may give fewer than were
 * wanted, so that neither a slow layout nor a key that is running dry makes a large request fail.
 *
 * <p>It draws in batches no larger than any other request's, so it holds little memory while it waits, and takes turns
 * with other callers. A batch that fails is lost, so the batches start at one value and double.
 */
final class RunGrant {
    static final int MOST_VALUES = 1_000_000;

    /** Keeps a reply to 16 kB. A millisecond of snowflake IDs is one run. */
    static final int MOST_RUNS = 250;

    /** No batch is begun after this time. */
    static final Duration DRAWING_TIME = Duration.ofMillis(250);

    /** The values {@code first + i * stride}, for each {@code i} below {@code count}. Regions give a key a stride. */
    record Run(long first, int count, int stride) {
        long last() {
            return first + (count - 1L) * stride;
        }
    }

    private final int wanted;
    private final IntFunction<Future<long[]>> source;
    private final LongSupplier nanoTime;
    private final long startNanos;
    private final List<Run> runs = new ArrayList<>();
    private final Promise<List<Run>> result = Promise.promise();
    private int drawn;

    RunGrant(int wanted, IntFunction<Future<long[]>> source, LongSupplier nanoTime) {
        this.wanted = wanted;
        this.source = source;
        this.nanoTime = nanoTime;
        this.startNanos = nanoTime.getAsLong();
    }

    /** Returns the rising runs. It fails only if not even one value could be drawn. */
    Future<List<Run>> draw() {
        drawBatches();
        return result.future();
    }

    private void drawBatches() {
        Future<long[]> batch;
        do {
            batch = nextBatch();
            if (!batch.isComplete()) {
                Future<long[]> awaited = batch;
                awaited.onComplete(outcome -> {
                    if (accept(awaited)) {
                        drawBatches();
                    }
                });
                return;
            }
        } while (accept(batch));
    }

    private Future<long[]> nextBatch() {
        try {
            return source.apply(Math.min(wanted - drawn, Math.max(1, Math.min(drawn, Limits.COUNT))));
        } catch (RuntimeException e) {
            return Future.failedFuture(e);
        }
    }

    /** Takes in a finished batch, and returns whether to draw another. If not, it completes the result. */
    private boolean accept(Future<long[]> batch) {
        if (batch.succeeded()) {
            fold(batch.result());
            if (drawn < wanted
                    && runs.size() < MOST_RUNS
                    && nanoTime.getAsLong() - startNanos < DRAWING_TIME.toNanos()) {
                return true;
            }
        }
        if (runs.isEmpty()) {
            result.fail(batch.cause());
        } else {
            result.complete(runs);
        }
        return false;
    }

    /** Adds rising values to the runs. Those that would need more than the most runs become a gap. */
    private void fold(long[] values) {
        drawn += values.length;
        int next = 0;
        while (next < values.length) {
            int taken = runs.isEmpty() ? 0 : extendLastRun(values, next);
            if (taken > 0) {
                next += taken;
            } else if (runs.size() < MOST_RUNS) {
                runs.add(new Run(values[next++], 1, 1));
            } else {
                return;
            }
        }
    }

    /** Returns how many values, starting at {@code from}, carried the last run on. */
    private int extendLastRun(long[] values, int from) {
        Run run = runs.get(runs.size() - 1);
        long last = run.last();
        // A run's second value sets its stride.
        int stride = run.count() > 1 ? run.stride() : (int) Math.min(values[from] - last, Integer.MAX_VALUE);
        int end = from;
        while (end < values.length && values[end] - last == stride) {
            last = values[end++];
        }
        if (end > from) {
            runs.set(runs.size() - 1, new Run(run.first(), run.count() + end - from, stride));
        }
        return end - from;
    }
}
