package dev.sleet.core.internal.cursor;

import static dev.sleet.core.internal.cursor.Cursor.NO_ID;

import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * The threads that wait for the next millisecond while demand is above the layout's rate.
 *
 * <p>Only the <em>leader</em> naps and tries again. The others stay parked in order of arrival, since hundreds of threads
 * that all woke every millisecond would leave no processor time for issuing. A leader that has its ID hands the lead to
 * the next in line. It first draws IDs for those that are overdue, so that a long line still moves in time.
 */
final class WaitingLine {
    /** A leader is seen at every nap. One that has been silent for ten naps may be frozen, and can be replaced. */
    private static final long LEADER_SILENCE_NANOS = Duration.ofMillis(10).toNanos();

    private final Cursor cursor;
    private final long overdueAfterNanos;
    private final Queue<Place> followers = new ConcurrentLinkedQueue<>();

    // Written only under this object's lock, which is never held while waiting.
    private final long[] drawn = new long[1];
    private volatile @Nullable Thread leader;
    private volatile long leaderSeenAtNanos;

    /** A follower's place. Its turn completes with an ID that was drawn for it, or with none if it now leads. */
    record Place(Thread thread, long joinedAtNanos, CompletableFuture<Long> turn) {}

    WaitingLine(Cursor cursor, Duration callTimeout) {
        this.cursor = cursor;
        // Early enough to leave most of the timeout in hand, and late enough that few threads are woken for one ID.
        this.overdueAfterNanos = callTimeout.toNanos() / 4;
    }

    boolean hasLeader(long nanos) {
        return leader != null && nanos - leaderSeenAtNanos < LEADER_SILENCE_NANOS;
    }

    /**
     * Takes or keeps the lead if it can, and then returns null. Otherwise it returns the calling thread's place.
     *
     * @param held the place that the thread has from its last wait, if any
     */
    synchronized @Nullable Place leadOrFollow(@Nullable Place held, long nanos) {
        Thread caller = Thread.currentThread();
        if (held != null && held.turn().isDone()) {
            return held;
        }
        if (caller.equals(leader) || !hasLeader(nanos)) {
            giveUp(held);
            leaderSeenAtNanos = nanos;
            leader = caller;
            return null;
        }
        if (held != null) {
            return held;
        }
        Place place = new Place(caller, nanos, new CompletableFuture<>());
        followers.add(place);
        return place;
    }

    /** Gives what is left of the millisecond, which the calling thread has just entered, to overdue followers. */
    synchronized void serveOverdue(long nanos) {
        Place first = firstFollower();
        while (first != null && nanos - first.joinedAtNanos() > overdueAfterNanos && cursor.takeRun(drawn, 0) == 1) {
            first.turn().complete(drawn[0]);
            first = firstFollower();
        }
    }

    /** Takes the calling thread out of the line, and passes the lead on if it had it. */
    synchronized void leave(@Nullable Place held, long nanos) {
        giveUp(held);
        if (Thread.currentThread().equals(leader)) {
            cursor.setReserved(false);
            Place next = firstFollower();
            leaderSeenAtNanos = nanos;
            leader = next == null ? null : next.thread();
            giveUp(next);
        }
    }

    /** Keeps newcomers from opening the next millisecond, until the calling thread has left the lead. */
    synchronized void reserveForLeader() {
        if (Thread.currentThread().equals(leader)) {
            cursor.setReserved(true);
        }
    }

    private static void giveUp(@Nullable Place place) {
        if (place != null) {
            place.turn().complete(NO_ID);
        }
    }

    private @Nullable Place firstFollower() {
        while (!followers.isEmpty() && followers.element().turn().isDone()) {
            followers.remove();
        }
        return followers.peek();
    }
}
