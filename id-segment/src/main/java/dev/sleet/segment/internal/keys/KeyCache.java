package dev.sleet.segment.internal.keys;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.sleet.core.ClosedException;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.AllocatorStatus;
import dev.sleet.segment.internal.runtime.Lifecycle;
import dev.sleet.segment.internal.runtime.Transactions;
import dev.sleet.segment.internal.store.Overrides;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The keys that an allocator holds in memory. At most one buffer for a key is ever unsealed. */
public final class KeyCache implements Lifecycle.Client {
    private static final Duration RETUNE_EVERY = Duration.ofSeconds(10);
    private static final Duration UNKNOWN_FOR = Duration.ofSeconds(2);
    private static final int MAX_UNKNOWN = 10_000;

    private final KeySource source;
    private final Cache<String, KeyBuffer> buffers;
    private final Cache<String, Boolean> unknown;
    private final LongAdder failedCalls = new LongAdder();
    private final AtomicBoolean retuning = new AtomicBoolean();
    private volatile @Nullable Future<?> timer;
    private volatile boolean closed;

    private KeyCache(KeySource source, int maxKeys) {
        this.source = source;
        // An eviction listener, unlike a removal listener, runs before the key can be mapped again.
        this.buffers = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(maxKeys)
                .<String, KeyBuffer>weigher((key, buffer) -> buffer.isPinned() ? 0 : 1)
                .evictionListener(KeyCache::sealEvicted)
                .build();
        this.unknown = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumSize(MAX_UNKNOWN)
                .ticker(source.timeline()::nanoTime)
                .expireAfterWrite(UNKNOWN_FOR)
                .build();
    }

    public static KeyCache start(KeySource source, int maxKeys) {
        source.checkTable();
        KeyCache cache = new KeyCache(source, maxKeys);
        cache.timer = source.backend().lifecycle().register(cache, RETUNE_EVERY, () -> {
            cache.favourKeysInUse();
            cache.retune();
        });
        return cache;
    }

    public boolean create(String text, long firstValue) {
        String key = normalize(text);
        boolean created = source.create(key, firstValue);
        KeyBuffer early = buffers.getIfPresent(key);
        if (created && early != null && !early.hasHadSegment()) {
            // Its load may have missed the new row, and would then have the key remembered as unknown.
            drop(early);
        }
        unknown.invalidate(key);
        return created;
    }

    public IdGenerator generator(String text) {
        checkOpen();
        // Text that finds a buffer is already spelled as its key is, and reading it through would cost most of a call.
        KeyBuffer held = buffers.policy().getIfPresentQuietly(Require.present("key", text));
        if (held != null) {
            return held.handle();
        }
        String key = normalize(text);
        held = buffers.policy().getIfPresentQuietly(key);
        return held != null ? held.handle() : new KeyHandle(this, key);
    }

    public void warm(List<String> texts) {
        for (String key : texts.stream().map(this::normalize).toList()) {
            long deadline = source.timeline().nanoTime() + Transactions.REPLY_TIMEOUT.toNanos();
            while (buffer(key).draw(0, deadline).isNone()) {
                checkDeadline(key, deadline);
            }
        }
    }

    public AllocatorStatus status() {
        return new AllocatorStatus(
                buffers.asMap().values().stream().map(KeyBuffer::status).toList(), failedCalls.sum());
    }

    public void close() {
        source.backend().lifecycle().stop(this);
    }

    @Override
    public CompletableFuture<?> stop() {
        closed = true;
        Future<?> running = timer;
        if (running != null) {
            running.cancel(false);
        }
        buffers.asMap().values().forEach(this::drop);
        return CompletableFuture.completedFuture(true);
    }

    /** Returns the key's buffer, which may be sealed by the time that it is used. */
    KeyBuffer buffer(String key) {
        KeyBuffer buffer = buffers.getIfPresent(key);
        if (buffer == null) {
            if (unknown.getIfPresent(key) != null) {
                throw source.unknown(key);
            }
            buffer = buffers.get(key, absent -> new KeyBuffer(absent, source, this));
        }
        // Checked after the mapping, so that either this or stop() sees the other.
        if (closed || buffer.isSealed()) {
            drop(buffer);
            checkOpen();
        }
        return buffer;
    }

    void prefetch(String key) {
        KeyBuffer buffer = buffers.getIfPresent(key);
        if (buffer != null) {
            buffer.prefetch();
        }
    }

    long deadline() {
        return source.timeline().nanoTime() + source.callTimeout().toNanos();
    }

    /** Ends a call whose key keeps being evicted while it waits. */
    void checkDeadline(String key, long deadline) {
        if (deadline - source.timeline().nanoTime() <= 0) {
            throw new UnavailableException(
                    "key=" + UserText.quote(key) + " was evicted before its segment came. Retry, and raise maxKeys.");
        }
    }

    void countFailure() {
        failedCalls.increment();
    }

    /** Calls pass the cache by, so it is told here which keys are in use, or it would evict the busiest as idle. */
    private void favourKeysInUse() {
        buffers.asMap().forEach((key, buffer) -> {
            if (buffer.wasUsedSinceLastAsked()) {
                var unused = buffers.getIfPresent(key);
            }
        });
    }

    /** Brings edits of rows to keys that are too quiet to load, and retries the loads that failed. */
    private void retune() {
        if (buffers.estimatedSize() > 0 && retuning.compareAndSet(false, true)) {
            var unused = source.readOverrides().whenComplete((rows, thrown) -> {
                retuning.set(false);
                if (thrown == null) {
                    buffers.asMap().forEach((key, buffer) -> buffer.retune(rows.getOrDefault(key, Overrides.NONE)));
                }
            });
        }
    }

    /** Keeps typos from crowding out real keys, or each costing a query. */
    void forget(KeyBuffer buffer) {
        buffers.asMap().computeIfPresent(buffer.key(), (key, mapped) -> {
            if (!mapped.equals(buffer)) {
                return mapped;
            }
            unknown.put(key, true);
            buffer.seal();
            return null;
        });
    }

    void reweigh(KeyBuffer buffer) {
        buffers.asMap().replace(buffer.key(), buffer, buffer);
    }

    private void drop(KeyBuffer buffer) {
        buffer.seal();
        buffers.asMap().remove(buffer.key(), buffer);
    }

    private static void sealEvicted(@Nullable String key, @Nullable KeyBuffer buffer, RemovalCause cause) {
        if (buffer != null) {
            buffer.seal();
        }
    }

    private String normalize(String key) {
        checkOpen();
        return source.normalize(key);
    }

    private void checkOpen() {
        if (closed) {
            throw new ClosedException("The allocator is closed. Close it after the code that uses it has stopped.");
        }
    }
}
