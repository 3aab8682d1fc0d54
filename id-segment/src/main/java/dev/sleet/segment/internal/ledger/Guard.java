package dev.sleet.segment.internal.ledger;

import dev.sleet.core.IdException;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.GuardStatus;
import dev.sleet.segment.internal.runtime.Lifecycle;
import dev.sleet.segment.internal.runtime.RequestLimit;
import dev.sleet.segment.internal.runtime.Transactions;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One process's part in the failover guard. It polls the guard's rows, begins and ends pauses, and sends the
 * {@link Reporter}'s pages whenever the token changes.
 *
 * <p>One poll runs at a time: a look at the rows, then the pages of a report if one is due, and then another look. If that
 * last look still finds the pause, nothing can have been granted before the report. Otherwise the process is late.
 */
final class Guard implements Lifecycle.Client {
    /** Time for every running process to notice and report. It is measured on the watcher's own {@code nanoTime}. */
    static final Duration PAUSE = Duration.ofSeconds(5);

    private static final Duration TICK = Duration.ofSeconds(1);

    /** While all is well, only every other tick polls. */
    private static final int TICKS_PER_POLL = 2;

    /** While a look that found the pause is this fresh, requests fail without being sent. */
    private static final Duration FRESH_FOR = Duration.ofMillis(250);

    /** A poll that takes so long may have lost a reply, as on a full heap. The next one goes on where it had got to. */
    private static final Duration OVERDUE_AFTER = Duration.ofSeconds(30);

    private final Transactions transactions;
    private final Timeline timeline;
    private final Lifecycle lifecycle;
    private final Reporter reporter;
    private final RequestLimit polls;
    private final GuardEvents events = new GuardEvents();
    private final Map<String, Long> uncoveredUntilNanos = new ConcurrentHashMap<>();
    private final AtomicInteger ticks = new AtomicInteger();

    private volatile @Nullable GuardReading latest;
    private volatile long lookedAtNanos;
    private volatile @Nullable IdException failure;

    /** Guarded by the monitor. */
    private @Nullable Future<?> timer;

    Guard(Transactions transactions, Timeline timeline, Lifecycle lifecycle, Holdings holdings) {
        this.transactions = transactions;
        this.timeline = timeline;
        this.lifecycle = lifecycle;
        this.reporter = new Reporter(holdings, timeline);
        this.polls = new RequestLimit(timeline, 1, OVERDUE_AFTER);
    }

    /** Adds a generator or an allocator. Polling begins with the first, and lasts until the database is closed. */
    void join(GuardEvents.Member member) {
        synchronized (this) {
            if (timer == null) {
                timer = lifecycle.register(this, TICK, this::tick);
            }
        }
        events.add(member);
    }

    void leave(GuardEvents.Member member) {
        events.remove(member);
    }

    @Override
    public synchronized CompletableFuture<?> stop() {
        if (timer != null) {
            timer.cancel(false);
        }
        return CompletableFuture.completedFuture(true);
    }

    GuardStatus status() {
        long nanos = timeline.nanoTime();
        uncoveredUntilNanos.values().removeIf(until -> until - nanos <= 0);
        GuardReading seen = latest;
        return seen == null
                ? new GuardStatus(events.stateWithoutReading(), 0, 0)
                : new GuardStatus(seen.state(), seen.generation(), uncoveredUntilNanos.size());
    }

    GuardEvents events() {
        return events;
    }

    /** Notes that a key is uncovered for this much longer, and returns whether that is news. */
    boolean uncover(String key, long forMillis) {
        long nanos = timeline.nanoTime();
        Long before = uncoveredUntilNanos.put(key, nanos + TimeUnit.MILLISECONDS.toNanos(forMillis));
        return before == null || before - nanos <= 0;
    }

    Reporter reporter() {
        return reporter;
    }

    /** Returns whether a look has just found the pause. */
    boolean isKnownToBePaused() {
        GuardReading seen = latest;
        return seen != null && seen.isPaused() && timeline.nanoTime() - lookedAtNanos < FRESH_FOR.toNanos();
    }

    /** Returns the error for a request that the guard has refused. */
    IdException refusal() {
        IdException failed = failure;
        return failed != null && (!failed.isRetryable() || failed.is(IdException.Reason.READ_ONLY))
                ? failed
                : GuardEvents.pauseError(latest);
    }

    /** Copies of one process's memory draw the same random numbers, so the database's time is mixed in. */
    String newToken(GuardReading found) {
        return Long.toHexString(timeline.random().nextLong()) + Long.toHexString(found.nowMillis());
    }

    /** Polls and waits for that, unless the database is known to be open or a poll is under way. */
    void catchUp(Store.Queue queue) {
        if (!isOpen()) {
            transactions.await(poll(queue), Transactions.REPLY_TIMEOUT);
        }
    }

    /** Starts a poll. A queue that has just had an answer is a good choice, as it has more patience than the guard's. */
    void pollNow(Store.Queue queue) {
        var unused = poll(queue);
    }

    private boolean isOpen() {
        GuardReading seen = latest;
        return seen != null && !seen.isPaused() && reporter.isDone() && failure == null;
    }

    private void tick() {
        if (!isOpen() || ticks.incrementAndGet() % TICKS_PER_POLL == 0) {
            pollNow(Store.Queue.GUARD);
        }
    }

    private CompletableFuture<?> poll(Store.Queue queue) {
        RequestLimit.Permit permit = polls.tryAcquire();
        if (permit == null) {
            return CompletableFuture.completedFuture(false);
        }
        Poll poll = new Poll(queue, permit);
        poll.look();
        return poll.done;
    }

    private final class Poll {
        private final Store.Queue queue;
        private final RequestLimit.Permit permit;
        private final CompletableFuture<Boolean> done = new CompletableFuture<>();

        /** A listener may be slow, so it hears nothing until the report is in. */
        private final List<Runnable> announcements = new ArrayList<>();

        Poll(Store.Queue queue, RequestLimit.Permit permit) {
            this.queue = queue;
            this.permit = permit;
        }

        void look() {
            String finishedToken = reporter.tokenWatchedFor(PAUSE);
            then(
                    tables -> {
                        GuardReading found = tables.guard().read();
                        GuardReading next = GuardRules.next(found, newToken(found));
                        if (next.isPaused() && next.server().token().equals(finishedToken)) {
                            next = next.with(next.row(), next.server().afterPause());
                        }
                        tables.guard().replace(found, next);
                        return next;
                    },
                    this::afterLook);
        }

        private void afterLook(GuardReading found) {
            GuardReading before = latest;
            lookedAtNanos = timeline.nanoTime();
            latest = found;
            boolean hasBecomeLate = reporter.note(before, found);
            if (hasBecomeLate) {
                events.dropBuffers();
                announcements.add(events::announceLateness);
            }
            announcements.add(() -> events.announce(before, found));
            if (reporter.hasReported(found.server().token()) || reporter.waitsForRestore()) {
                finish(null);
            } else {
                report(found.server().token());
            }
        }

        private void report(String token) {
            Report.Page page = reporter.nextPage();
            if (page == null) {
                look();
                return;
            }
            then(
                    tables -> {
                        Attempt attempt = new Attempt(tables, Guard.this);
                        GuardReading found = tables.guard().read();
                        if (!found.server().token().equals(token) || !GuardRules.isUpToDate(found)) {
                            return Optional.<Attempt>empty();
                        }
                        Report.send(attempt, found, page, reporter.isOnTime(found), newToken(found));
                        return Optional.of(attempt);
                    },
                    sent -> {
                        if (sent.isEmpty()) {
                            finish(null);
                            return;
                        }
                        sent.get().confirm();
                        announcements.add(() -> events.toEach(sent.get()::raiseEvents));
                        reporter.markSent(page);
                        report(token);
                    });
        }

        private <T> void then(Function<Tables, T> work, Consumer<T> next) {
            var unused = transactions.start(queue, work).whenComplete((result, thrown) -> {
                try {
                    if (thrown != null) {
                        finish(Transactions.failureOf(thrown));
                    } else if (permit.isHeld()) {
                        next.accept(result);
                    }
                } catch (RuntimeException | Error e) {
                    finish(Transactions.failureOf(e));
                }
            });
        }

        private void finish(@Nullable IdException cause) {
            failure = cause;
            permit.release();
            if (queue == Store.Queue.GUARD && cause != null && cause.is(IdException.Reason.TIMEOUT)) {
                // Two seconds of a pause may have gone on a dead connection, which leaves none to wait for a tick.
                pollNow(queue);
            }
            announcements.forEach(Runnable::run);
            if (cause == null) {
                done.complete(true);
            } else {
                done.completeExceptionally(cause);
            }
        }
    }
}
