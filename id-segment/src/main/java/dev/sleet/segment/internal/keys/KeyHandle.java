package dev.sleet.segment.internal.keys;

import dev.sleet.core.IdException;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.internal.Require;

/**
 * The generator of one key. It keeps the segment that it last used, which is safe because a segment is used up or sealed
 * before any later one serves. So a key's IDs rise across all handles, and across an eviction.
 */
final class KeyHandle implements IdGenerator {
    private final KeyCache cache;
    private final String key;
    private volatile Segment segment = Segment.EMPTY;

    KeyHandle(KeyCache cache, String key) {
        this.cache = cache;
        this.key = key;
    }

    @Override
    public long nextId() {
        Segment from = segment;
        long offset = from.take(1);
        return offset < from.quietBelow
                ? from.start + offset
                : finish(from, offset, 1).first();
    }

    @Override
    public long[] nextIds(int count) {
        long[] ids = new long[Require.batchSize(count)];
        int filled = 0;
        while (filled < count) {
            Segment from = segment;
            Run run = finish(from, from.take(count - filled), count - filled);
            for (int i = 0; i < run.length(); i++) {
                ids[filled + i] = run.first() + i;
            }
            filled += run.length();
        }
        return ids;
    }

    /** Turns claimed offsets into at least one ID, from the next segment if they were void. */
    private Run finish(Segment from, long offset, int count) {
        if (offset >= from.size) {
            return draw(count);
        }
        if (offset + count > from.quietBelow) {
            cache.prefetch(key);
        }
        return from.run(offset, count);
    }

    private Run draw(int count) {
        long deadline = cache.deadline();
        try {
            while (true) {
                KeyBuffer buffer = cache.buffer(key);
                Run run = buffer.draw(count, deadline);
                if (!run.isNone()) {
                    segment = buffer.current();
                    return run;
                }
                cache.checkDeadline(key, deadline);
            }
        } catch (IdException e) {
            cache.countFailure();
            throw e;
        }
    }
}
