package dev.sleet.core.internal.cursor;

import static dev.sleet.core.internal.cursor.Cursor.NO_ID;
import static dev.sleet.core.internal.cursor.Cursor.TOO_FAST;

import dev.sleet.core.IdException;
import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.Timeline;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;

/** Takes a call to the guide until it has an ID, and waits on the caller's own thread in between. */
public final class BlockingCalls {
    private final CursorSettings settings;
    private final Timeline timeline;
    private final Cursor cursor;
    private final Guide guide;
    private final WaitingLine line;
    private final Guide.Waiter waiter = new ThreadWaiter();
    private final LongAdder failedCalls = new LongAdder();

    public BlockingCalls(CursorSettings settings, Cursor cursor, Guide guide) {
        this.settings = settings;
        this.timeline = settings.timeline();
        this.cursor = cursor;
        this.guide = guide;
        this.line = new WaitingLine(cursor, settings.callTimeout());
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

    /** Serves a call that the cursor could not. Waiting for the guide and waiting in line each have the call timeout. */
    public long nextId() {
        long waitedNanos = 0;
        long inLineNanos = 0;
        boolean hasJoined = false;
        boolean leads = false;
        WaitingLine.Place place = null;
        try {
            while (true) {
                cursor.checkOpen();
                long startNanos = timeline.nanoTime();
                long id = leads || !line.hasLeader(startNanos) ? guide.attempt(waitedNanos, waiter) : TOO_FAST;
                if (id > NO_ID) {
                    if (hasJoined) {
                        line.serveOverdue(startNanos);
                    }
                    return id;
                }
                if (id == TOO_FAST) {
                    if (inLineNanos > settings.callTimeout().toNanos()) {
                        throw settings.overloaded();
                    }
                    hasJoined = true;
                    place = line.leadOrFollow(place, timeline.nanoTime());
                    leads = place == null;
                    if (place == null) {
                        napAsLeader(inLineNanos);
                    } else if (awaitTurn(place)) {
                        if (place.turn().join() != NO_ID) {
                            return place.turn().join();
                        }
                        leads = true;
                        place = null;
                    }
                }
                long spentNanos = settings.withoutPause(timeline.nanoTime() - startNanos);
                waitedNanos += spentNanos;
                inLineNanos += id == TOO_FAST ? spentNanos : 0;
            }
        } catch (IdException e) {
            failedCalls.increment();
            throw e;
        } finally {
            if (hasJoined) {
                line.leave(place, timeline.nanoTime());
            }
        }
    }

    private void napAsLeader(long inLineNanos) {
        if (inLineNanos > settings.longestWaitNanos()) {
            line.reserveForLeader();
        }
        timeline.sleep(cursor.napNanos());
    }

    private boolean awaitTurn(WaitingLine.Place place) {
        timeline.await(place.turn(), settings.longestWaitNanos());
        return place.turn().isDone();
    }

    public long failedCalls() {
        return failedCalls.sum();
    }

    private final class ThreadWaiter implements Guide.Waiter {
        @Override
        public void sleep(long nanos) {
            timeline.sleep(Math.min(nanos, settings.longestWaitNanos()));
        }

        @Override
        public void await(CompletableFuture<?> reply, long nanos) {
            timeline.await(reply, Math.min(nanos, settings.longestWaitNanos()));
        }
    }
}
