package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.runtime.Workers;
import dev.sleet.segment.internal.store.jdbc.dialect.Diagnosis;
import dev.sleet.segment.internal.store.jdbc.dialect.Fault;
import dev.sleet.segment.internal.store.jdbc.dialect.Limits;
import dev.sleet.segment.internal.store.jdbc.dialect.Undo;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/**
 * Commits transactions, and keeps a server that holds commits back from filling up with Sleet's sessions.
 *
 * <p>No setting limits a commit's wait for a synchronous replica or a disk, and hanging up does not end it. So a commit
 * runs on a thread of its own. If it gets no answer in time, its request fails, but its connection stays open and keeps
 * its place in the pool. The next transaction asks the server about it. If the commit is still waiting there, that
 * transaction fails too, before it writes. If not, the network has lost the connection, and it is cut.
 */
final class Commits {
    /** The last resort, for a connection that its driver cannot cut. */
    private static final int LONGEST_WAIT_SECONDS = 600;

    /** The threads of a burst end soon after it. One stays, so that a renewal commits even if no thread can be started. */
    private static final Duration THREAD_IDLE_TIME = Duration.ofSeconds(1);

    private final Workers workers;
    private final List<Unanswered> unanswered = new CopyOnWriteArrayList<>();

    private record Unanswered(BorrowedConnection borrowed, long sinceNanos) {}

    Commits(ThreadFactory threads) {
        this.workers = new Workers(threads, Integer.MAX_VALUE, THREAD_IDLE_TIME);
    }

    void commit(BorrowedConnection borrowed, Limits limits) throws SQLException {
        Connection connection = borrowed.connection();
        workers.keepOneThread();
        CompletableFuture<Boolean> commit = workers.submit(() -> {
            try (Undo limit = borrowed.limitReplies(LONGEST_WAIT_SECONDS)) {
                connection.commit();
                return true;
            }
        });
        Timeline.system().awaitUninterruptibly(commit, TimeUnit.SECONDS.toNanos(limits.replySeconds()));
        if (!commit.isDone()) {
            borrowed.keepUntil(commit);
            unanswered.add(new Unanswered(borrowed, System.nanoTime()));
            throw new SQLTimeoutException("no reply to a commit in " + limits.replySeconds() + " s");
        }
        try {
            commit.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof SQLException refusal) {
                throw refusal;
            }
            throw e;
        }
    }

    /** Throws if the server is still holding an earlier commit back. It runs no SQL while all have been answered. */
    void checkNoneIsHeld(Session session) throws SQLException {
        List<Unanswered> earlier = List.copyOf(unanswered);
        if (earlier.isEmpty()) {
            return;
        }
        List<String> waits =
                Probe.answer(session, session.dialect()::heldCommits).orElse(List.of());
        if (!waits.isEmpty()) {
            throw new Diagnosis(Fault.COMMITS_HELD, "its state is " + waits.get(0), null);
        }
        earlier.forEach(lost -> lost.borrowed().cut());
        unanswered.removeAll(earlier);
    }

    /** Cuts one commit that has waited long, as unanswered commits may hold every connection and leave none to ask on. */
    void makeRoom() {
        for (Unanswered commit : unanswered) {
            boolean old = System.nanoTime() - commit.sinceNanos() > TimeUnit.SECONDS.toNanos(Limits.SILENCE_SECONDS);
            if (old && commit.borrowed().cut()) {
                return;
            }
        }
    }

    void close() {
        workers.close();
        unanswered.forEach(commit -> commit.borrowed().cut());
    }
}
