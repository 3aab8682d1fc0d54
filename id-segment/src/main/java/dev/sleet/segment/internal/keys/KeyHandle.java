package dev.sleet.segment.internal.keys;

import dev.sleet.core.IdGenerator;
import dev.sleet.core.internal.Require;
import java.util.concurrent.CompletableFuture;

/**
 * The generator of one key. It keeps the segment that it last used, which is safe because a segment is used up or sealed
 * before any later one serves. So a key's IDs rise across all handles, and across an eviction.
 */
final class KeyHandle implements IdGenerator {
    private final KeyHome home;
    private final String key;
    private volatile Segment segment = Segment.EMPTY;

    KeyHandle(KeyHome home, String key) {
        this.home = home;
        this.key = key;
    }

    @Override
    public long nextId() {
        Segment from = segment;
        long offset = from.take(1);
        return offset < from.quietBelow ? from.idAt(offset) : nextIdNearEnd(from, offset);
    }

    private long nextIdNearEnd(Segment from, long offset) {
        if (offset >= from.size) {
            return home.calls().finishBlocking(this, new long[1], 0)[0];
        }
        prefetch();
        return from.idAt(offset);
    }

    @Override
    public long[] nextIds(int count) {
        long[] ids = new long[Require.batchSize(count)];
        int filled = fillFromSegment(ids);
        return filled == count ? ids : home.calls().finishBlocking(this, ids, filled);
    }

    @Override
    public CompletableFuture<Long> nextIdAsync() {
        return nextIdsAsync(1).thenApply(ids -> ids[0]);
    }

    @Override
    public CompletableFuture<long[]> nextIdsAsync(int count) {
        long[] ids = new long[Require.batchSize(count)];
        int filled = fillFromSegment(ids);
        return filled == count
                ? CompletableFuture.completedFuture(ids)
                : home.calls().finishAsync(this, ids, filled);
    }

    String key() {
        return key;
    }

    KeyHome home() {
        return home;
    }

    /** Makes later calls start with the buffer's current segment. */
    void follow(KeyBuffer buffer) {
        segment = buffer.currentSegment();
    }

    /** Returns how many of the IDs the kept segment could give. */
    private int fillFromSegment(long[] ids) {
        Segment from = segment;
        long offset = from.take(ids.length);
        if (offset >= from.size) {
            return 0;
        }
        if (offset + ids.length > from.quietBelow) {
            prefetch();
        }
        return from.run(offset, ids.length).copyTo(ids, 0);
    }

    private void prefetch() {
        KeyBuffer buffer = home.bufferIfPresent(key);
        if (buffer != null) {
            buffer.loadIfDue();
        }
    }
}
