package dev.sleet.segment.internal.keys;

import dev.sleet.core.IdGenerator;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.WaitQueue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The generator of one key, or of one period of a number. It keeps the segment that it last used, which is safe because a
 * segment is used up or sealed before any later one serves. So a key's IDs rise across all handles, and across an eviction.
 */
public final class KeyHandle implements IdGenerator {
    private final KeyRegistry registry;
    private final String key;

    /** Set for a number's period, which is never evicted. A key's buffer is looked up, as it may have been replaced. */
    private final @Nullable KeyBuffer periodBuffer;

    private volatile Segment segment = Segment.EMPTY;

    KeyHandle(KeyRegistry registry, String key, @Nullable KeyBuffer periodBuffer) {
        this.registry = registry;
        this.key = key;
        this.periodBuffer = periodBuffer;
    }

    @Override
    public long nextId() {
        Segment from = segment;
        long offset = from.takeOffset();
        return offset < from.checkForLoadAt ? from.idAt(offset) : nextIdNearEnd(from, offset);
    }

    private long nextIdNearEnd(Segment from, long offset) {
        if (offset >= from.size) {
            return registry.await(this, new long[1])[0];
        }
        prefetch();
        return from.idAt(offset);
    }

    @Override
    public long[] nextIds(int count) {
        long[] ids = new long[Require.batchSize(count)];
        return fillFromSegment(ids) ? ids : registry.await(this, ids);
    }

    @Override
    public CompletableFuture<Long> nextIdAsync() {
        return nextAsync(1, ids -> ids[0]);
    }

    @Override
    public CompletableFuture<long[]> nextIdsAsync(int count) {
        return nextAsync(count, Function.identity());
    }

    /** Converts the IDs with no further stage, which would wrap a failure in a {@code CompletionException}. */
    public <T> CompletableFuture<T> nextAsync(int count, Function<long[], T> toResult) {
        long[] ids = new long[Require.batchSize(count)];
        return fillFromSegment(ids)
                ? WaitQueue.outcomeOf(() -> toResult.apply(ids))
                : registry.submit(this, ids, toResult);
    }

    String key() {
        return key;
    }

    boolean isOfPeriod() {
        return periodBuffer != null;
    }

    /** Returns the key's buffer, which is created if need be. It may be sealed by the time that it is used. */
    KeyBuffer buffer() {
        registry.checkOpen();
        return periodBuffer != null ? periodBuffer : registry.bufferOf(key);
    }

    /** Makes later calls start with this segment. */
    void follow(Segment current) {
        segment = current;
    }

    /** Fills the whole array from the kept segment and returns true, or takes nothing. */
    private boolean fillFromSegment(long[] ids) {
        Segment from = segment;
        if (from.takeInto(ids, 0, ids.length) < ids.length) {
            return false;
        }
        if (from.used() > from.checkForLoadAt) {
            prefetch();
        }
        return true;
    }

    /** The call has its IDs by now, so it does not wait for a listener to hear how the load went. */
    private void prefetch() {
        KeyBuffer buffer = periodBuffer != null ? periodBuffer : registry.bufferIfPresent(key);
        if (buffer != null) {
            Events.runWithoutWaiting(buffer::loadIfDue);
        }
    }
}
