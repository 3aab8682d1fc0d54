package dev.sleet.segment.internal.keys;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.sleet.core.IdException;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.UnknownKeyException;
import dev.sleet.core.internal.Require;
import dev.sleet.segment.AllocatorStatus;
import dev.sleet.segment.internal.Names;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The business keys that an allocator holds in memory. At most one buffer for a key is ever unsealed. */
public final class KeyCache implements KeyHome {
    private static final Duration UNKNOWN_FOR = Duration.ofSeconds(2);
    private static final int MOST_UNKNOWN_KEYS = 10_000;

    private final Supply supply;
    private final CounterRules rules;
    private final Cache<String, KeyBuffer> buffers;

    /** The error for each key that was just found to have no row. It keeps a typo from costing a query at each call. */
    private final Cache<String, String> unknownKeys;

    public KeyCache(Supply supply) {
        this.supply = supply;
        this.rules = new CounterRules(
                StepRule.forKeys(supply.settings().tuning()), supply.settings().autoCreateKeys(), null);
        // A key counts only from its first segment. So a made-up name evicts nothing, and no first load is wasted.
        // An eviction listener, unlike a removal listener, runs before the key can be mapped again.
        this.buffers = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(supply.settings().maxKeys())
                .<String, KeyBuffer>weigher((key, buffer) -> buffer.hasHadSegment() ? 1 : 0)
                .evictionListener(KeyCache::sealEvicted)
                .build();
        this.unknownKeys = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumSize(MOST_UNKNOWN_KEYS)
                .ticker(supply.backend().timeline()::nanoTime)
                .expireAfterWrite(UNKNOWN_FOR)
                .build();
    }

    public boolean create(String text, long firstValue) {
        String key = normalize(text);
        boolean created = supply.ledger()
                .create(key, firstValue, rules.stepRule().defaults().minStep());
        KeyBuffer early = buffers.getIfPresent(key);
        if (created && early != null && !early.hasHadSegment()) {
            // Its load may have missed the new row, and would then have the key remembered as unknown.
            drop(early);
        }
        unknownKeys.invalidate(key);
        if (created) {
            supply.failures().forget(key);
        }
        return created;
    }

    public boolean exists(String text) {
        String key = normalize(text);
        return supply.settings().autoCreateKeys() || supply.ledger().exists(key);
    }

    public IdGenerator generator(String text) {
        supply.checkOpen();
        // Text that finds a buffer is already spelled as its key is, and reading it through would cost most of a call.
        KeyBuffer held = buffers.policy().getIfPresentQuietly(Require.present("key", text));
        return held != null ? held.handle() : handleOf(normalize(text));
    }

    public void warm(List<String> texts) {
        supply.calls()
                .warm(texts.stream().map(this::normalize).map(this::handleOf).toList());
    }

    public List<AllocatorStatus.Key> status() {
        return buffers.asMap().values().stream().map(KeyBuffer::status).toList();
    }

    /** Does the upkeep that calls skip. */
    public void maintain() {
        for (KeyBuffer buffer : buffers.asMap().values()) {
            if (buffer.wasUsedSinceLastAsked()) {
                // Calls pass the cache by, so it is told here which keys are in use, or it would evict the busiest.
                var unused = buffers.getIfPresent(buffer.key());
            } else if (!buffer.hasHadSegment()) {
                review(buffer);
            }
        }
    }

    public void sealAll() {
        buffers.asMap().values().forEach(this::drop);
    }

    @Override
    public Calls calls() {
        return supply.calls();
    }

    @Override
    public CounterRules rules() {
        return rules;
    }

    @Override
    public KeyBuffer bufferOf(String key) {
        KeyBuffer buffer = buffers.getIfPresent(key);
        if (buffer == null) {
            String unknown = unknownKeys.getIfPresent(key);
            if (unknown != null) {
                throw new UnknownKeyException(unknown);
            }
            buffer = buffers.get(key, this::newBuffer);
        }
        // Checked after the mapping, so that either this or sealAll() sees the other.
        if (supply.isClosed() || buffer.isSealed()) {
            drop(buffer);
            supply.checkOpen();
        }
        return buffer;
    }

    @Override
    public @Nullable KeyBuffer bufferIfPresent(String key) {
        return buffers.getIfPresent(key);
    }

    @Override
    public void review(KeyBuffer buffer) {
        buffer.sealIfAbandoned();
        // Mapping a buffer again has the cache weigh it again.
        buffers.asMap().computeIfPresent(buffer.key(), (key, mapped) -> {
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

    List<KeyBuffer> loadedBuffers() {
        return buffers.asMap().values().stream()
                .filter(KeyBuffer::hasHadSegment)
                .toList();
    }

    private KeyHandle handleOf(String key) {
        KeyBuffer held = buffers.policy().getIfPresentQuietly(key);
        return held != null ? held.handle() : new KeyHandle(this, key);
    }

    private KeyBuffer newBuffer(String key) {
        return new KeyBuffer(key, supply.loader(), new KeyHandle(this, key));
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
        supply.checkOpen();
        return supply.settings().isOnLeafAlloc() ? Names.leafTag(key) : Names.normalize("key", key);
    }
}
