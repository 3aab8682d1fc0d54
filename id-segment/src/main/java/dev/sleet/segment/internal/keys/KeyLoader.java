package dev.sleet.segment.internal.keys;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Timeline;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.grant.Grants;
import dev.sleet.segment.internal.grant.KeyOutcome;
import dev.sleet.segment.internal.grant.Overrides;
import dev.sleet.segment.internal.runtime.Outage;
import dev.sleet.segment.internal.runtime.RequestLimit;
import dev.sleet.segment.internal.runtime.Transactions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gets segments and settings from the ledger. A load is sent at once if the limit on requests allows. Otherwise it waits
 * with the others, and they go together after the next reply, so batches grow with the load and cost a lone key no delay.
 */
final class KeyLoader {
    /** A load that has not ended by now is taken to be lost. If it was only slow, its segment is still used. */
    static final Duration OVERDUE_AFTER = Duration.ofSeconds(5);

    private static final Duration POLL_OVERDUE_AFTER = Duration.ofMinutes(1);

    /** A number's buffer has two rows. */
    private static final int BUFFERS_PER_POLL = Grants.MAX_BATCH / 2;

    /** With the one transaction that may wait for a lock, these fill the four connections that keys have by default. */
    private static final int BATCHES_AT_ONCE = 3;

    /** By then, another process's grant has usually let go of the row. */
    private static final long RETRY_LOCKED_AFTER_NANOS = Duration.ofMillis(50).toNanos();

    private final KeyRegistry registry;
    private final Grants.ForAllocator grants;
    private final Events events;
    private final Outage loadOutage;
    private final Outage pollOutage;
    private final RequestLimit batches;
    private final RequestLimit lockWaits;
    private final RequestLimit polls;
    private final ReentrantLock lock = new ReentrantLock();

    /** Guarded by the lock. */
    private final LoadQueue queue = new LoadQueue();

    /**
     * The buffers that one transaction loads.
     *
     * @param dropCount the registry's, read before the request is sent
     */
    private record Batch(List<KeyBuffer> buffers, RequestLimit.Permit permit, int dropCount) {}

    KeyLoader(KeyRegistry registry, Grants.ForAllocator grants, Timeline timeline, Events events) {
        this.registry = registry;
        this.grants = grants;
        this.events = events;
        this.loadOutage = new Outage("Segment loads", IdEvent.DATABASE, events);
        this.pollOutage = new Outage("Reads of the keys' settings", IdEvent.DATABASE, events);
        this.batches = new RequestLimit(timeline, BATCHES_AT_ONCE, OVERDUE_AFTER);
        this.lockWaits = new RequestLimit(timeline, 1, OVERDUE_AFTER);
        this.polls = new RequestLimit(timeline, 1, POLL_OVERDUE_AFTER);
    }

    /** Asks for the buffer's next segment. The buffer is told how that ends. */
    void load(KeyBuffer buffer, LoadQueue.Reason reason) {
        if (!enqueue(buffer, reason)) {
            List<KeyCall> refused = buffer.loadFailed(queueFull(buffer), /* callsWaitOn= */ false);
            registry.review(buffer);
            refused.forEach(KeyCall::wake);
        }
        sendWaitingLoads();
    }

    private boolean enqueue(KeyBuffer buffer, LoadQueue.Reason reason) {
        lock.lock();
        try {
            return queue.offer(buffer, reason);
        } finally {
            lock.unlock();
        }
    }

    private void sendWaitingLoads() {
        for (Batch batch = takeBatch(); batch != null; batch = takeBatch()) {
            handleReply(
                    batch,
                    grants.keys(batch.buffers().stream().map(KeyBuffer::request).toList(), /* waitsForLocks= */ false));
        }
    }

    private @Nullable Batch takeBatch() {
        lock.lock();
        try {
            RequestLimit.Permit permit = queue.isEmpty() ? null : batches.tryAcquire();
            if (permit == null) {
                return null;
            }
            List<KeyBuffer> buffers = queue.takeBatch(Grants.MAX_BATCH);
            if (buffers.isEmpty()) {
                permit.release();
                return null;
            }
            return new Batch(buffers, permit, registry.dropCount());
        } finally {
            lock.unlock();
        }
    }

    private void handleReply(Batch batch, CompletableFuture<Map<String, KeyOutcome>> reply) {
        // If the store has answered on this thread, the caller's loop goes on. Going on from here would recurse.
        boolean sendsMore = !reply.isDone();
        var unused = reply.whenComplete((outcomes, thrown) -> {
            batch.permit().release();
            try {
                finish(batch, outcomes, thrown == null ? null : Transactions.failureOf(thrown), sendsMore);
            } catch (RuntimeException | Error e) {
                events.logFailure("A reply with segments could not be handled. They will be asked for again", e);
            }
        });
    }

    /** Stores the whole reply and sends the next requests first, then wakes the callers, and tells the listener last. */
    private void finish(
            Batch batch, Map<String, KeyOutcome> outcomes, @Nullable IdException failure, boolean sendsMore) {
        List<KeyCall> answered = new ArrayList<>();
        List<KeyBuffer> locked = new ArrayList<>();
        for (KeyBuffer buffer : batch.buffers()) {
            KeyOutcome outcome = failure != null ? new KeyOutcome.Refused(failure) : outcomes.get(buffer.row());
            if (outcome instanceof KeyOutcome.Granted granted) {
                Segment segment = new Segment(granted.first(), granted.count(), granted.stride());
                registry.failedCalls().forget(buffer.key());
                answered.addAll(buffer.loaded(segment, granted.overrides(), batch.dropCount()));
            } else if (outcome instanceof KeyOutcome.Refused refused) {
                answered.addAll(
                        buffer.loadFailed(refused.cause(), refused.cause().isRetryable()));
            } else if (outcome instanceof KeyOutcome.TooFew tooFew) {
                answered.addAll(buffer.loadFoundTooFew(tooFew.valuesLeft()));
            } else {
                locked.add(buffer);
            }
            registry.review(buffer);
        }
        Events.runWithoutWaiting(() -> {
            locked.forEach(this::retryLocked);
            batch.buffers().forEach(KeyBuffer::loadIfDue);
            if (sendsMore) {
                sendWaitingLoads();
            }
        });
        answered.forEach(KeyCall::wake);
        if (failure != null || outcomes.values().stream().anyMatch(KeyOutcome.Granted.class::isInstance)) {
            report(loadOutage, failure);
        }
    }

    /** One key at a time waits for its row, so that locked rows cannot tie up the connections. The rest ask again soon. */
    private void retryLocked(KeyBuffer buffer) {
        RequestLimit.Permit permit = lockWaits.tryAcquire();
        if (permit == null) {
            buffer.loadPutOff(RETRY_LOCKED_AFTER_NANOS);
            return;
        }
        Batch batch = new Batch(List.of(buffer), permit, registry.dropCount());
        handleReply(batch, grants.keys(List.of(buffer.request()), /* waitsForLocks= */ true));
    }

    /**
     * Reads the rows of these counters. That brings new settings to those too quiet to load, retries loads that have
     * failed, and lets the ledger notice lost writes.
     */
    void poll(List<KeyBuffer> buffers) {
        RequestLimit.Permit permit = polls.tryAcquire();
        if (permit == null) {
            return;
        }
        pollFrom(0, buffers, permit);
    }

    /** Each page is a transaction of its own, so that a poll of many keys holds up no load. */
    private void pollFrom(int start, List<KeyBuffer> buffers, RequestLimit.Permit permit) {
        for (int from = start; from < buffers.size(); from += BUFFERS_PER_POLL) {
            int to = Math.min(buffers.size(), from + BUFFERS_PER_POLL);
            List<KeyBuffer> page = buffers.subList(from, to);
            CompletableFuture<Boolean> hasSucceeded = grants.poll(page.stream()
                            .flatMap(buffer -> Stream.of(buffer.row(), buffer.key()))
                            .distinct()
                            .toList())
                    .handle((settingsByRow, thrown) -> {
                        if (thrown != null) {
                            permit.release();
                            report(pollOutage, Transactions.failureOf(thrown));
                            return false;
                        }
                        page.forEach(buffer -> buffer.retune(settingsByRow.getOrDefault(buffer.key(), Overrides.NONE)));
                        return true;
                    });
            // A store that answers on this thread is served by the loop. Going on from its reply would recurse.
            if (!hasSucceeded.getNow(false)) {
                var unused = hasSucceeded.thenAccept(goesOn -> {
                    if (goesOn) {
                        pollFrom(to, buffers, permit);
                    }
                });
                return;
            }
        }
        permit.release();
        report(pollOutage, null);
    }

    /** A close cuts requests short, and whatever they then fail with is no news. */
    private void report(Outage outage, @Nullable IdException failure) {
        if (failure == null) {
            outage.succeeded();
        } else if (!registry.isClosed()) {
            outage.failed(failure);
        }
    }

    private static UnavailableException queueFull(KeyBuffer buffer) {
        return new UnavailableException(String.format(
                Locale.ROOT,
                "key=%s has no IDs in memory, and %,d other keys are waiting for their first segment. Retry, and look for"
                        + " a caller that asks for keys which do not exist.",
                UserText.quote(buffer.key()),
                LoadQueue.MOST_NEW_KEYS));
    }
}
