package dev.sleet.core.internal.cursor;

import static dev.sleet.core.internal.cursor.Cursor.NO_ID;
import static dev.sleet.core.internal.cursor.Cursor.TOO_FAST;

import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.Timeline;
import dev.sleet.core.internal.WaitQueue;
import dev.sleet.core.internal.WaitingCall;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes the calls that the {@link Cursor} cannot serve by itself to the {@link Guide}. A call may have to wait for what the
 * guide asks, and for its turn while demand is above the layout's rate. Each of the two waits has the call timeout.
 */
public final class CursorCalls {
    private final CursorSettings settings;
    private final Timeline timeline;
    private final Cursor cursor;
    private final Guide guide;
    private final WaitQueue queue;
    private final WaitingLine line;
    private final LongAdder failedCalls = new LongAdder();

    /** A blocking call borrows this, and so allocates nothing unless another has it just then. */
    private final AtomicReference<@Nullable BlockingCall> spareCall = new AtomicReference<>();

    public CursorCalls(CursorSettings settings, Cursor cursor, Guide guide, WaitQueue.Timer timer) {
        this.settings = settings;
        this.timeline = settings.timeline();
        this.cursor = cursor;
        this.guide = guide;
        this.queue = new WaitQueue(timeline, settings.callTimeout(), timer);
        this.line = new WaitingLine(cursor, settings.callTimeout());
    }

    /** Serves a call that the cursor has just turned down. */
    public long nextId() {
        BlockingCall spare = spareCall.getAndSet(null);
        BlockingCall call = spare != null ? spare : new BlockingCall();
        long id = queue.await(call)[0];
        call.reset();
        spareCall.set(call);
        return id;
    }

    public long[] nextIds(int count) {
        long[] ids = new long[Require.batchSize(count)];
        int filled = 0;
        while (filled < count) {
            long id = cursor.tryNextId();
            ids[filled++] = id != NO_ID ? id : nextId();
            filled += cursor.takeRun(ids, filled);
        }
        return ids;
    }

    public CompletableFuture<Long> nextIdAsync() {
        long id = queue.isEmpty() ? cursor.tryNextId() : NO_ID;
        return id != NO_ID
                ? CompletableFuture.completedFuture(id)
                : queue.submitInTurn(new AsyncCall(1), ids -> ids[0]);
    }

    public CompletableFuture<long[]> nextIdsAsync(int count) {
        return Require.batchSize(count) == 0
                ? CompletableFuture.completedFuture(new long[0])
                : queue.submitInTurn(new AsyncCall(count), Function.identity());
    }

    /** Has the asynchronous calls that are waiting try again now. It does no harm at any time. */
    public void wake() {
        queue.wake();
    }

    public long failedCalls() {
        return failedCalls.sum();
    }

    /** What both forms of call do: ask the guide, and keep apart the time that they have waited for it. */
    private abstract class GuidedCall extends WaitingCall implements Guide.Waiter {
        private long waitedBeforeNanos;
        private long waitedForGuideNanos;
        private boolean waitsForGuide;

        /** Returns an ID, {@link Cursor#NO_ID}, or {@link Cursor#TOO_FAST} if the call has to wait for its turn. */
        final long ask(long waitedNanos, boolean hasTurn) {
            cursor.checkOpen();
            waitedForGuideNanos += waitsForGuide ? waitedNanos - waitedBeforeNanos : 0;
            waitedBeforeNanos = waitedNanos;
            long id = hasTurn ? guide.attempt(waitedNanos, this) : TOO_FAST;
            waitsForGuide = id == NO_ID;
            if (id == TOO_FAST && waitedForTurnNanos() > settings.callTimeout().toNanos()) {
                throw new UnavailableException("No ID within callTimeout=" + settings.callTimeout()
                        + ": demand is above the layout's "
                        + (1 << settings.layout().sequenceBits())
                        + " IDs a millisecond. Retry, or use a layout with more sequence bits.");
            }
            return id;
        }

        final long waitedForTurnNanos() {
            return waitedBeforeNanos - waitedForGuideNanos;
        }

        void reset() {
            waitedBeforeNanos = 0;
            waitedForGuideNanos = 0;
            waitsForGuide = false;
        }

        @Override
        protected final void failed(IdException failure) {
            failedCalls.increment();
        }
    }

    /** A thread's call for one ID. It takes its turn in the {@link WaitingLine}. */
    private final class BlockingCall extends GuidedCall {
        private final long[] result = new long[1];
        private boolean isInLine;
        private boolean leads;
        private WaitingLine.@Nullable Place place;

        @Override
        protected long @Nullable [] attempt(long waitedNanos) {
            if (place != null && place.turn().isDone()) {
                long drawnByLeader = place.turn().join();
                if (drawnByLeader != NO_ID) {
                    return finish(drawnByLeader);
                }
                place = null;
                leads = true;
            }
            long nanos = timeline.nanoTime();
            long id = ask(waitedNanos, leads || !line.hasLeader(nanos));
            if (id == TOO_FAST) {
                waitInLine();
            } else if (id != NO_ID) {
                if (isInLine) {
                    line.serveOverdue(nanos);
                }
                return finish(id);
            }
            return null;
        }

        private void waitInLine() {
            isInLine = true;
            place = line.leadOrFollow(place, timeline.nanoTime());
            leads = place == null;
            if (place != null) {
                await(place.turn(), Long.MAX_VALUE);
                return;
            }
            if (waitedForTurnNanos() > queue.stretchNanos()) {
                line.reserveForLeader();
            }
            sleep(cursor.napNanos());
        }

        private long[] finish(long id) {
            withdraw();
            result[0] = id;
            return result;
        }

        @Override
        protected long @Nullable [] withdraw() {
            if (isInLine) {
                line.leave(place, timeline.nanoTime());
            }
            isInLine = false;
            leads = false;
            place = null;
            return null;
        }
    }

    /** A call for one ID or many, whose turn comes when it is first in the queue. */
    private final class AsyncCall extends GuidedCall {
        private final int count;

        /** Made at the first ID, so that batches which only wait take no memory. */
        private long[] ids = {};

        private int filled;

        AsyncCall(int count) {
            this.count = count;
        }

        @Override
        protected long @Nullable [] attempt(long waitedNanos) {
            long id = cursor.tryNextId();
            if (id == NO_ID) {
                id = ask(waitedNanos, !cursor.isReserved());
            }
            if (id == TOO_FAST) {
                sleep(cursor.napNanos());
            } else if (id != NO_ID) {
                ids = filled == 0 ? new long[count] : ids;
                ids[filled++] = id;
                filled += cursor.takeRun(ids, filled);
                reset();
                noteProgress();
            }
            return filled == count ? ids : null;
        }
    }
}
