package dev.sleet.segment.internal.keys;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.sleet.core.ClosedException;
import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.UnknownKeyException;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.WaitQueue;
import dev.sleet.segment.AllocatorStatus;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.Grants;
import dev.sleet.segment.internal.grant.StepRule;
import dev.sleet.segment.internal.grant.Tuning;
import dev.sleet.segment.internal.runtime.Transactions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All the buffers of one allocator: those of business keys, which can be evicted, and those of numbers' periods, which
 * stay until they are over. At most one buffer for a key is ever unsealed.
 */
public final class KeyRegistry {
    private static final Duration UNKNOWN_FOR = Duration.ofSeconds(2);
    private static final int MOST_UNKNOWN_KEYS = 10_000;

    private final Backend backend;
    private final Settings settings;
    private final Events events;
    private final CounterRules keyRules;
    private final Grants.ForAllocator grants;
    private final KeyLoader loader;
    private final WaitQueue waitQueue;
    private final FailedCalls failedCalls;
    private final Cache<String, KeyBuffer> keys;
    private final Set<KeyBuffer> periods = Collections.synchronizedSet(new LinkedHashSet<>());

    /** The error for each key that was just found to have no row. It keeps a typo from costing a query at each call. */
    private final Cache<String, String> unknownKeys;

    private final AtomicInteger dropCount = new AtomicInteger();
    private volatile boolean closed;

    /** What the allocator's builder chose. */
    public record Settings(
            CounterTable table, Tuning tuning, boolean autoCreateKeys, int maxKeys, Duration callTimeout) {
        public boolean isOnLeafAlloc() {
            return table == CounterTable.LEAF_ALLOC;
        }
    }

    /** Checks the tables, and waits for the answer. */
    public KeyRegistry(Backend backend, Settings settings, Events events) {
        this.backend = backend;
        this.settings = settings;
        this.events = events;
        this.keyRules = new CounterRules(StepRule.forKeys(settings.tuning()), settings.autoCreateKeys(), null);
        this.grants = backend.grantsFor(settings.table(), settings.maxKeys(), events);
        this.loader = new KeyLoader(this, grants, backend.timeline(), events);
        this.waitQueue = new WaitQueue(backend.timeline(), settings.callTimeout(), this::runAfter);
        this.failedCalls = new FailedCalls(backend.timeline());
        // A key counts only from its first segment. So a made-up name evicts nothing, and no first load is wasted.
        // An eviction listener, unlike a removal listener, runs before the key can be mapped again.
        this.keys = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(settings.maxKeys())
                .<String, KeyBuffer>weigher((key, buffer) -> buffer.hasHadSegment() ? 1 : 0)
                .evictionListener(this::sealEvicted)
                .build();
        this.unknownKeys = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumSize(MOST_UNKNOWN_KEYS)
                .ticker(this::nanoTime)
                .expireAfterWrite(UNKNOWN_FOR)
                .build();
        grants.whenLate(this::dropValues);
        grants.join();
    }

    public boolean create(String text, long firstValue) {
        String key = normalize(text);
        boolean created = grants.createKey(key, firstValue, settings.tuning().minStep());
        KeyBuffer early = keys.getIfPresent(key);
        if (created && early != null && !early.hasHadSegment()) {
            // Its load may have missed the new row, and would then have the key remembered as unknown.
            remove(early);
        }
        unknownKeys.invalidate(key);
        if (created) {
            failedCalls.forget(key);
        }
        return created;
    }

    public boolean exists(String text) {
        String key = normalize(text);
        return settings.autoCreateKeys() || grants.hasKey(key);
    }

    public KeyHandle handleOf(String text) {
        checkOpen();
        // Text that finds a buffer is already spelled as its key is, and reading it through would cost most of a call.
        KeyBuffer held = keys.policy().getIfPresentQuietly(Require.present("key", text));
        if (held != null) {
            return held.handle();
        }
        String key = normalize(text);
        held = keys.policy().getIfPresentQuietly(key);
        return held != null ? held.handle() : new KeyHandle(this, key, null);
    }

    /** Returns a buffer for one period of a number. Its settings are those of the row named {@code key}. */
    public KeyBuffer openPeriod(String key, String row, CounterRules rules) {
        KeyBuffer buffer = new KeyBuffer(this, key, row, rules, /* isPeriod= */ true);
        periods.add(buffer);
        // Checked after the adding, so that either this or close() sees the other.
        if (closed) {
            buffer.seal();
        }
        return buffer;
    }

    /** Forgets a period that is over. It is not sealed, as calls that began in it may still be waiting for a segment. */
    public void endPeriod(KeyBuffer buffer) {
        periods.remove(buffer);
    }

    /**
     * Waits until each counter has IDs in memory. All the loads start before the first wait, so that they travel together.
     * One that fails does not keep the others from loading, and the first failure is thrown at the end.
     */
    public void warm(List<KeyHandle> handles) {
        List<KeyCall> calls = new ArrayList<>();
        List<IdException> failures = new ArrayList<>();
        for (KeyHandle handle : handles) {
            KeyCall call =
                    new KeyCall(handle, new long[0], LoadQueue.Reason.WARMING, Transactions.REPLY_TIMEOUT, failedCalls);
            try {
                call.begin();
                calls.add(call);
            } catch (IdException e) {
                failures.add(e);
            }
        }
        // Each call has the whole timeout, so a long list may take longer while it makes progress.
        // Once one call has timed out, the rest are given up.
        boolean givenUp = false;
        for (KeyCall call : calls) {
            try {
                var unused = givenUp ? call.withdraw() : waitQueue.await(call);
            } catch (IdException e) {
                failures.add(e);
                givenUp = e instanceof UnavailableException;
            }
        }
        if (!failures.isEmpty()) {
            throw failures.get(0);
        }
    }

    /**
     * Makes sure that no value which has been asked for so far is issued to a call that begins afterwards. That covers all
     * keys and numbers, and the replies that are still on their way. The next call or poll loads new segments, so stop
     * the database's requests first if the buffers are to stay empty.
     */
    public void dropValues() {
        dropCount.incrementAndGet();
        allBuffers().forEach(KeyBuffer::discardIfDropped);
    }

    /** Does the upkeep that calls skip. It also makes up for any reply, timer or wake-up that a full heap has cost. */
    public void maintain() {
        waitQueue.wake();
        List<KeyBuffer> polled = new ArrayList<>(List.copyOf(periods));
        for (KeyBuffer buffer : keys.asMap().values()) {
            if (!buffer.hasHadSegment()) {
                review(buffer);
                buffer.loadIfDue();
                continue;
            }
            polled.add(buffer);
            if (buffer.wasUsedSinceLastAsked()) {
                // Calls pass the cache by, so it is told here which keys are in use, or it would evict the busiest.
                var unused = keys.getIfPresent(buffer.key());
            }
        }
        loader.poll(polled);
    }

    public AllocatorStatus status(List<AllocatorStatus.Key> numbers) {
        List<AllocatorStatus.Key> all = Stream.concat(
                        keys.asMap().values().stream().map(KeyBuffer::status), numbers.stream())
                .toList();
        return new AllocatorStatus(all, failedCalls.count(), failedCalls.failingKeys(), closed);
    }

    /** Refuses later calls, and fails those that are waiting. */
    public void close() {
        closed = true;
        grants.leave();
        allBuffers().forEach(this::remove);
        waitQueue.wake();
    }

    public Grants.ForAllocator grants() {
        return grants;
    }

    public boolean isClosed() {
        return closed;
    }

    public void checkOpen() {
        if (closed) {
            throw new ClosedException("The allocator is closed. Close it after the code that uses it has stopped.");
        }
    }

    public Backend backend() {
        return backend;
    }

    public Settings settings() {
        return settings;
    }

    public Events events() {
        return events;
    }

    /** Fills the array, and waits for a segment if need be. */
    long[] await(KeyHandle handle, long[] ids) {
        return waitQueue.await(
                new KeyCall(handle, ids, LoadQueue.Reason.BLOCKING_CALL, settings.callTimeout(), failedCalls));
    }

    /** As {@link #await}, with no wait on this thread. */
    <T> CompletableFuture<T> submit(KeyHandle handle, long[] ids, Function<long[], T> toResult) {
        return waitQueue.submit(
                new KeyCall(handle, ids, LoadQueue.Reason.ASYNC_CALL, settings.callTimeout(), failedCalls), toResult);
    }

    KeyBuffer bufferOf(String key) {
        KeyBuffer buffer = keys.getIfPresent(key);
        if (buffer == null) {
            String unknown = unknownKeys.getIfPresent(key);
            if (unknown != null) {
                throw new UnknownKeyException(unknown);
            }
            buffer = keys.get(key, name -> new KeyBuffer(this, name, name, keyRules, /* isPeriod= */ false));
        }
        // Checked after the mapping, so that either this or close() sees the other.
        if (closed || buffer.isSealed()) {
            remove(buffer);
            checkOpen();
        }
        return buffer;
    }

    @Nullable
    KeyBuffer bufferIfPresent(String key) {
        return keys.getIfPresent(key);
    }

    /** Follows the end of a load or of a wait: a key with a segment counts towards {@code maxKeys}, and an abandoned one goes. */
    void review(KeyBuffer buffer) {
        if (buffer.handle().isOfPeriod()) {
            return;
        }
        buffer.sealIfAbandoned();
        // Mapping a buffer again has the cache weigh it again.
        keys.asMap().computeIfPresent(buffer.key(), (key, mapped) -> {
            if (!mapped.equals(buffer) || !buffer.isSealed()) {
                return mapped;
            }
            IdException failure = buffer.failure();
            if (failure instanceof UnknownKeyException) {
                unknownKeys.put(key, String.valueOf(failure.getMessage()));
            }
            return null;
        });
    }

    /** Returns how often {@link #dropValues} has been called. */
    int dropCount() {
        return dropCount.get();
    }

    KeyLoader loader() {
        return loader;
    }

    FailedCalls failedCalls() {
        return failedCalls;
    }

    long nanoTime() {
        return backend.timeline().nanoTime();
    }

    void runAfter(long delayNanos, Runnable task) {
        var unused = backend.lifecycle().runAfter(delayNanos, task);
    }

    private Stream<KeyBuffer> allBuffers() {
        return Stream.concat(keys.asMap().values().stream(), List.copyOf(periods).stream());
    }

    private void remove(KeyBuffer buffer) {
        buffer.seal();
        keys.asMap().remove(buffer.key(), buffer);
        periods.remove(buffer);
        buffer.wakeWaitingCalls();
    }

    private void sealEvicted(@Nullable String key, @Nullable KeyBuffer buffer, RemovalCause cause) {
        if (buffer != null) {
            buffer.seal();
            if (buffer.hasWaitingCalls()) {
                // Not from here: under the cache's lock, a call cannot ask for the key's next buffer.
                runAfter(0, buffer::wakeWaitingCalls);
            }
        }
    }

    private String normalize(String key) {
        checkOpen();
        return settings.isOnLeafAlloc() ? Names.leafTag(key) : Names.normalize("key", key);
    }
}
