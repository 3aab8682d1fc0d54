package dev.sleet.segment.internal.keys;

import dev.sleet.core.IdException;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.AllocatorStatus;
import dev.sleet.segment.internal.runtime.Transactions;
import dev.sleet.segment.internal.store.Grant;
import dev.sleet.segment.internal.store.Overrides;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One key's segments: the current one, and the next once it has been prefetched. One load runs at a time, so they arrive
 * and serve in order. Calls come here about twice a segment; the lock is never held during a wait or a transaction.
 */
final class KeyBuffer {
    private static final long RETRY_NANOS = 100 * Timeline.NANOS_PER_MILLI;

    private final String key;
    private final KeySource source;
    private final KeyCache cache;
    private final KeyHandle handle;
    private final ReentrantLock lock = new ReentrantLock();
    private final Queue<Segment> ahead = new ArrayDeque<>(1);
    private final Queue<Waiter> waiters = new ArrayDeque<>(1);
    private final Demand demand;
    private volatile Segment current = Segment.EMPTY;
    private volatile boolean sealed;
    private volatile boolean pinned = true;
    private Tuning tuning;
    private boolean loading;
    private long granted;
    private long usedWhenAsked;
    private long lastStep;
    private long knownEnd;
    private @Nullable IdException failure;
    private long failedAt;

    /** A call that found nothing. It is served first from the next segment, so faster threads cannot starve it. */
    private record Waiter(int count, CompletableFuture<Run> run) {}

    KeyBuffer(String key, KeySource source, KeyCache cache) {
        this.key = key;
        this.source = source;
        this.cache = cache;
        this.handle = new KeyHandle(cache, key);
        this.tuning = source.tuning(Overrides.NONE);
        this.demand = new Demand(now());
    }

    String key() {
        return key;
    }

    /** Returns the handle that lookups by name share, so that they allocate nothing. It outlives this buffer. */
    KeyHandle handle() {
        return handle;
    }

    Segment current() {
        return current;
    }

    boolean isSealed() {
        return sealed;
    }

    /** Returns whether the first load is still under way. An eviction then would waste it, and could do so for ever. */
    boolean isPinned() {
        return pinned;
    }

    boolean hasHadSegment() {
        return locked(() -> granted > 0);
    }

    boolean wasUsedSinceLastAsked() {
        return locked(() -> {
            long before = usedWhenAsked;
            usedWhenAsked = granted - buffered();
            return usedWhenAsked != before;
        });
    }

    /** Returns up to {@code count} IDs, or none if this buffer is sealed. A count of 0 only waits for a segment. */
    Run draw(int count, long deadline) {
        Waiter waiter = new Waiter(count, new CompletableFuture<>());
        update(() -> {
            waiters.add(waiter);
            serveWaiters();
        });
        while (!waiter.run().isDone()) {
            long left = deadline - now();
            if (left <= 0 && locked(() -> waiters.remove(waiter))) {
                throw source.timedOut(key, locked(() -> failure));
            }
            source.timeline().await(waiter.run(), Math.min(left, RETRY_NANOS));
            prefetch();
        }
        return source.resultOf(waiter.run());
    }

    /** Starts a load if one is due. */
    void prefetch() {
        update(() -> {});
    }

    /** Takes up the row's latest settings, and tops up if they ask for more. */
    void retune(Overrides overrides) {
        update(() -> tuning = source.tuning(overrides));
    }

    /** Stops serving for good. This must come before another buffer for the key can start. */
    void seal() {
        update(() -> {
            sealed = true;
            current.seal();
            ahead.clear();
            serveWaiters();
        });
    }

    AllocatorStatus.Key status() {
        return locked(() -> new AllocatorStatus.Key(key, buffered(), lastStep, idsPerSecond()));
    }

    /** Makes a change under the lock, and then starts the load that the new state calls for. */
    private void update(Runnable change) {
        boolean load = locked(() -> {
            change.run();
            return planLoad();
        });
        if (load) {
            source.load(key, this::request, this::arrive, this::fail);
        }
    }

    /** Returns whether to load now, and tells the hot path at which offset to ask again. */
    private boolean planLoad() {
        if (sealed) {
            return false;
        }
        long loadAfter = tuning.loadAfter(current.size, idsAhead());
        long used = current.used();
        boolean due = !waiters.isEmpty() || (granted > 0 && used >= loadAfter);
        boolean start = due && !loading && (failure == null || now() - failedAt >= RETRY_NANOS);
        loading |= start;
        // After a failure, traffic sets off the next try; it does so sooner as the segment drains.
        long askAt = loading ? current.size : due ? used + current.left() / 64 : loadAfter - 1;
        current.quietBelow = Math.min(askAt, current.size);
        return start;
    }

    /** Sizes the segment as late as possible, with the row locked, so that it covers all who are waiting by then. */
    private KeySource.Request request(Overrides overrides) {
        return locked(() -> {
            long wanted = waiters.stream().mapToLong(Waiter::count).sum();
            return new KeySource.Request(
                    knownEnd, Math.max(wanted, source.tuning(overrides).step(idsPerSecond())));
        });
    }

    private void arrive(Grant grant) {
        update(() -> {
            loading = false;
            failure = null;
            if (!sealed) {
                demand.restart(granted - buffered(), now());
                tuning = source.tuning(grant.row().overrides());
                knownEnd = grant.end();
                lastStep = grant.end() - grant.start();
                granted += lastStep;
                ahead.add(new Segment(grant.start(), lastStep));
                serveWaiters();
            }
        });
        unpin();
    }

    private void fail(Throwable thrown) {
        IdException cause = Transactions.failureOf(thrown);
        if (KeySource.isUnknownKey(cause) && !hasHadSegment()) {
            cache.forget(this);
        }
        update(() -> {
            loading = false;
            failure = cause;
            failedAt = now();
            while (!cause.isRetryable() && !waiters.isEmpty()) {
                waiters.remove().run().completeExceptionally(cause);
            }
        });
        unpin();
    }

    private void unpin() {
        if (pinned) {
            pinned = false;
            cache.reweigh(this);
        }
    }

    /** Serves waiters in their order. The hot path sees a new segment only after they have had their share. */
    private void serveWaiters() {
        Segment from = current;
        while (true) {
            if (from.left() == 0 && !ahead.isEmpty()) {
                from = ahead.remove();
            }
            if (waiters.isEmpty() || (from.left() == 0 && ahead.isEmpty() && !sealed)) {
                break;
            }
            int count = waiters.element().count();
            long offset = from.take(count);
            if (offset < from.size || sealed) {
                waiters.remove().run().complete(from.run(offset, count));
            }
        }
        current = from;
    }

    private long idsAhead() {
        long ids = 0;
        for (Segment segment : ahead) {
            ids += segment.size;
        }
        return ids;
    }

    private long buffered() {
        return current.left() + idsAhead();
    }

    private double idsPerSecond() {
        return demand.idsPerSecond(granted - buffered(), now());
    }

    private long now() {
        return source.timeline().nanoTime();
    }

    private <T extends @Nullable Object> T locked(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }
}
