package dev.sleet.hybrid;

import static dev.sleet.core.internal.Timeline.NANOS_PER_MILLI;

import dev.sleet.core.IdException;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.runtime.Outage;
import dev.sleet.segment.internal.runtime.Transactions;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The double buffer of lane segments. The next one is fetched about a second before the current one runs out or grows
 * old. The buffers hold no position of their own: what is left of a segment is whatever lies above the last ID.
 */
final class Lane {
    private static final long RETRY_NANOS = 200 * NANOS_PER_MILLI;
    private static final long OLD_AFTER_NANOS = 5_000 * NANOS_PER_MILLI;
    private static final long SHORTEST_WINDOW_NANOS = 100 * NANOS_PER_MILLI;

    private final Settings settings;
    private final Timeline timeline;
    private final IdSpace space;
    private final LaneSource source;
    private final LongSupplier lastIdTime;
    private final Runnable onReply;
    private final Outage outage;
    private final long oldAfter;
    private final Cell<Buffers> buffers = new Cell<>(new Buffers(null, null, 0));
    private final AtomicBoolean fetching = new AtomicBoolean();
    private volatile double idsPerSecond;
    private volatile long retryAt;

    /** How long the last segment took to come, if the last ID had passed it by then; otherwise negative. */
    private volatile long missedAfterNanos = -1;

    /** {@code next} is null while {@code current} is; {@code since} is when {@code current} became so. */
    private record Buffers(
            @Nullable LaneSegment current, @Nullable LaneSegment next, long since) {
        Buffers with(LaneSegment arrived, long nanos) {
            return current == null ? new Buffers(arrived, null, nanos) : new Buffers(current, arrived, since);
        }
    }

    Lane(Settings settings, ReferenceClock clocks, LongSupplier lastIdTime, Runnable onReply) {
        this.settings = settings;
        this.timeline = settings.timeline();
        this.space = new IdSpace(settings.layout());
        this.source = new LaneSource(settings, clocks, lastIdTime);
        this.lastIdTime = lastIdTime;
        this.onReply = onReply;
        this.outage = new Outage("Segment loads for namespace=" + settings.namespace(), settings.events());
        this.oldAfter = Math.min(OLD_AFTER_NANOS, settings.maxClockSkew().toNanos() / 2);
    }

    /** Returns the segment to serve from: one with room after {@code last}, and the newer if the other is old. */
    @Nullable
    LaneSegment current(long last, long now, long ceiling, long nanos) {
        while (true) {
            Buffers seen = buffers.get();
            LaneSegment current = seen.current();
            LaneSegment next = seen.next();
            if (current == null) {
                return null;
            }
            if (current.range().contains(last)) {
                long window = Math.max(nanos - seen.since(), SHORTEST_WINDOW_NANOS);
                idsPerSecond = (current.size() - left(current, last)) * 1e9 / window;
            }
            boolean outdated = next != null && age(current, now, nanos) >= oldAfter && next.time() <= ceiling;
            if (space.hasRoom(current.range(), last) && !outdated) {
                return current;
            }
            buffers.compareAndSet(seen, new Buffers(next, null, nanos));
        }
    }

    /**
     * Fetches a segment if one is due.
     *
     * @param coastingTrip while coasting, a guess at how long a transaction takes; otherwise negative
     */
    void refill(long last, long now, long nanos, long coastingTrip) {
        boolean mayTry = !fetching.get() && (failure() == null || nanos - retryAt >= 0);
        if (mayTry && isDue(last, now, nanos) && fetching.compareAndSet(false, true)) {
            var unused =
                    source.fetch(idsPerSecond, headStartMillis(coastingTrip)).whenComplete(this::finish);
        }
    }

    private boolean isDue(long last, long now, long nanos) {
        Buffers seen = buffers.get();
        LaneSegment newest = seen.next() != null ? seen.next() : seen.current();
        if (newest == null || age(newest, now, nanos) >= oldAfter * 4 / 5) {
            return true;
        }
        return seen.next() == null && newest.range().contains(last) && left(newest, last) <= idsPerSecond;
    }

    /** A segment also ages when time moves on and {@code nanoTime} does not, as in a suspend. */
    private long age(LaneSegment segment, long now, long nanos) {
        long behindFloor = now - settings.skewMillis() / 4 - segment.time();
        return Math.max(nanos - segment.placedAt(), TimeUnit.MILLISECONDS.toNanos(behindFloor));
    }

    /** Coasting moves ID time on while the segment is on its way: with the clock, and after a miss, by a burst too. */
    private long headStartMillis(long coastingTrip) {
        if (coastingTrip < 0) {
            return 0;
        }
        long missed = missedAfterNanos;
        long nanos =
                missed < 0 ? 2 * coastingTrip : 2 * missed + settings.maxLead().toNanos();
        return Math.min(nanos, oldAfter / 2) / NANOS_PER_MILLI;
    }

    private void finish(@Nullable LaneSegment segment, @Nullable Throwable thrown) {
        try {
            long nanos = timeline.nanoTime();
            if (segment != null) {
                boolean missed =
                        lastIdTime.getAsLong() >= space.timeOf(segment.range().last());
                missedAfterNanos = missed ? nanos - segment.placedAt() : -1;
                buffers.update(seen -> seen.with(segment, nanos));
                outage.succeeded();
            } else if (thrown != null) {
                retryAt = nanos + RETRY_NANOS / 2 + timeline.random().nextLong(RETRY_NANOS);
                outage.failed(Transactions.failureOf(thrown));
            }
        } finally {
            fetching.set(false);
        }
        onReply.run();
    }

    @Nullable
    IdException failure() {
        return outage.failure();
    }

    long buffered(long last) {
        Buffers seen = buffers.get();
        return left(seen.current(), last) + left(seen.next(), last);
    }

    private long left(@Nullable LaneSegment segment, long last) {
        return segment == null ? 0 : space.countAfter(segment.range(), last);
    }
}
