package dev.sleet.segment.internal.ledger;

import dev.sleet.core.IdException;
import dev.sleet.core.internal.Region;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One process's part in the failover guard. It polls the guard's rows, begins and ends pauses, and reports what the process
 * holds whenever the token changes.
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

    private static final int MOST_REMEMBERED_TOKENS = 16;

    private final Transactions transactions;
    private final Timeline timeline;
    private final Lifecycle lifecycle;
    private final Holdings holdings;
    private final RequestLimit polls;
    private final GuardEvents events = new GuardEvents();
    private final Map<String, Long> uncoveredUntilNanos = new ConcurrentHashMap<>();
    private final AtomicInteger ticks = new AtomicInteger();

    private volatile @Nullable GuardReading latest;
    private volatile long lookedAtNanos;
    private volatile @Nullable IdException failure;

    /** The token under which this process may be granted anything. It changes only under the monitor. */
    private volatile @Nullable String reportedToken;

    // The monitor guards the fields from here on. It is never held during a transaction or an event.

    /** The latest tokens that this process has reported to, the newest last. */
    private final Set<String> earlierTokens = new LinkedHashSet<>();

    private @Nullable Future<?> timer;
    private @Nullable Report report;
    private Region region = Region.WHOLE;

    Guard(Transactions transactions, Timeline timeline, Lifecycle lifecycle, Holdings holdings) {
        this.transactions = transactions;
        this.timeline = timeline;
        this.lifecycle = lifecycle;
        this.holdings = holdings;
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

    boolean hasReported(String token) {
        return token.equals(reportedToken);
    }

    /** Returns whether a look has just found the pause. */
    boolean isKnownToBePaused() {
        GuardReading seen = latest;
        return seen != null && seen.isPaused() && timeline.nanoTime() - lookedAtNanos < FRESH_FOR.toNanos();
    }

    /** Takes in what an attempt was granted, unless the token has changed since, in which case no report would hold it. */
    synchronized boolean accept(Attempt attempt) {
        String token = attempt.token();
        if (token != null && !hasReported(token)) {
            return false;
        }
        attempt.applyChanges();
        return true;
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
        return seen != null && !seen.isPaused() && reportedToken != null && failure == null;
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
            String finishedToken = tokenOfFinishedPause();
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
            boolean hasBecomeLate = note(found);
            if (hasBecomeLate) {
                events.dropBuffers();
                announcements.add(events::announceLateness);
            }
            announcements.add(() -> events.announce(before, found));
            if (hasReported(found.server().token()) || isRestoreUnderWay()) {
                finish(null);
            } else {
                report(found.server().token());
            }
        }

        private void report(String token) {
            Report.Page page = nextPage();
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
                        Report.send(attempt, found, page, isOnTime(found), newToken(found));
                        return Optional.of(attempt);
                    },
                    sent -> {
                        if (sent.isEmpty()) {
                            finish(null);
                            return;
                        }
                        announcements.add(() -> events.toEach(sent.get()::raiseEvents));
                        markSent(page);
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

    /** Takes note of a look, which may begin or complete a report. Returns whether it shows the report to be late. */
    private synchronized boolean note(GuardReading found) {
        GuardReading before = latest;
        String token = found.server().token();
        lookedAtNanos = timeline.nanoTime();
        latest = found;
        if (report == null || !report.token().equals(token)) {
            reportedToken = null;
            boolean followsARestore = before != null && GuardRules.hasOtherTables(before.name(), found.name());
            report = new Report(token, holdings, region, lookedAtNanos, followsARestore);
        }
        if (!found.region().equals(Region.WHOLE)) {
            region = found.region();
        }
        if (hasReported(token)) {
            return false;
        }
        boolean isOnTime = isOnTime(found);
        if (report.nextPage() == null) {
            reportedToken = token;
            // A pause that is begun anew many times goes on following the same token.
            if (isOnTime) {
                remember(found.server().previousToken());
            }
            remember(token);
        }
        return !isOnTime && report.markLate();
    }

    private void remember(String token) {
        earlierTokens.remove(token);
        earlierTokens.add(token);
        if (earlierTokens.size() > MOST_REMEMBERED_TOKENS) {
            earlierTokens.remove(earlierTokens.iterator().next());
        }
    }

    /** Returns whether the database has granted nothing since a time at which it knew all that this process held. */
    private synchronized boolean isOnTime(GuardReading found) {
        return found.isPaused() && earlierTokens.contains(found.server().previousToken());
    }

    private synchronized boolean isRestoreUnderWay() {
        return report != null && report.hasToWaitForRestore(timeline.nanoTime());
    }

    private synchronized Report.@Nullable Page nextPage() {
        return report == null ? null : report.nextPage();
    }

    private synchronized void markSent(Report.Page page) {
        Objects.requireNonNull(report).markSent(page);
    }

    /** Returns the token whose pause this process has watched to its end, if there is one. */
    private synchronized @Nullable String tokenOfFinishedPause() {
        return report != null && report.isOlderThan(PAUSE, timeline.nanoTime()) ? reportedToken : null;
    }
}
