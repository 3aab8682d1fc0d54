package dev.sleet.segment.internal.keys;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Timeline;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.ledger.KeyLedger;
import dev.sleet.segment.internal.ledger.KeyOutcome;
import dev.sleet.segment.internal.runtime.Outage;
import dev.sleet.segment.internal.runtime.Transactions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Gets segments from the ledger. A load is sent at once if a slot is free. Otherwise it waits with the others, and they
 * go together when one comes free, so batches grow with the load and cost a lone key no delay.
 */
final class KeyLoader {
    /** A load that has not ended by now is taken to be lost. If it was only slow, its segment is still used. */
    static final long GIVE_UP_AFTER_NANOS = Duration.ofSeconds(5).toNanos();

    /** With the one transaction that may wait for a lock, these fill the four connections that keys have by default. */
    private static final int BATCHES_AT_ONCE = 3;

    /** By then, another process's grant has usually let go of the row. */
    private static final long RETRY_LOCKED_AFTER_NANOS = Duration.ofMillis(50).toNanos();

    private final Backend backend;
    private final KeyLedger ledger;
    private final Events events;
    private final FailedCalls failures;
    private final Outage outage;
    private final Slots batchSlots;
    private final Slots lockWaitSlots;
    private final ReentrantLock lock = new ReentrantLock();

    /** Guarded by the lock. */
    private final LoadQueue queue = new LoadQueue();

    /** The buffers that one transaction loads. */
    private record Batch(List<KeyBuffer> buffers, Slots.Slot slot) {}

    KeyLoader(Backend backend, KeyLedger ledger, Events events, FailedCalls failures) {
        Timeline timeline = backend.timeline();
        this.backend = backend;
        this.ledger = ledger;
        this.events = events;
        this.failures = failures;
        this.outage = new Outage("Segment loads", IdEvent.DATABASE, events);
        this.batchSlots = new Slots(timeline, BATCHES_AT_ONCE, GIVE_UP_AFTER_NANOS);
        this.lockWaitSlots = new Slots(timeline, 1, GIVE_UP_AFTER_NANOS);
    }

    long nanoTime() {
        return backend.timeline().nanoTime();
    }

    /** Asks for the buffer's next segment. The buffer is told how that ends. */
    void load(KeyBuffer buffer, LoadQueue.Reason reason) {
        if (!enqueue(buffer, reason)) {
            buffer.loadRefused(queueFull(buffer));
            buffer.handle().home().review(buffer);
        }
        sendWaitingLoads();
    }

    /** Has the buffer look again whether a load is due. */
    void remind(KeyBuffer buffer, long delayNanos) {
        var unused = backend.lifecycle().runAfter(delayNanos, buffer::loadIfDue);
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
            send(
                    batch,
                    ledger.grant(
                            batch.buffers().stream().map(KeyBuffer::request).toList()));
        }
    }

    private @Nullable Batch takeBatch() {
        lock.lock();
        try {
            Slots.Slot slot = queue.isEmpty() ? null : batchSlots.tryTake();
            if (slot == null) {
                return null;
            }
            List<KeyBuffer> buffers = queue.takeBatch(KeyLedger.MAX_BATCH);
            if (buffers.isEmpty()) {
                slot.release();
                return null;
            }
            return new Batch(buffers, slot);
        } finally {
            lock.unlock();
        }
    }

    private void send(Batch batch, CompletableFuture<Map<String, KeyOutcome>> reply) {
        // If the store has answered on this thread, the caller's loop goes on. Going on from here would recurse.
        boolean sendsMore = !reply.isDone();
        var unused = reply.whenComplete((outcomes, thrown) -> {
            batch.slot().release();
            try {
                finish(batch.buffers(), outcomes, thrown, sendsMore);
            } catch (RuntimeException | Error e) {
                events.logFailure("A reply with segments could not be handled. They will be asked for again", e);
            }
        });
    }

    /** Stores the whole reply first, then tells the listener, and wakes the callers last. */
    private void finish(
            List<KeyBuffer> buffers, Map<String, KeyOutcome> outcomes, @Nullable Throwable thrown, boolean sendsMore) {
        IdException failure = thrown == null ? null : Transactions.failureOf(thrown);
        List<Claim> settled = new ArrayList<>();
        List<KeyBuffer> locked = new ArrayList<>();
        for (KeyBuffer buffer : buffers) {
            KeyOutcome outcome = failure != null ? new KeyOutcome.Refused(failure) : outcomes.get(buffer.row());
            if (outcome instanceof KeyOutcome.Granted granted) {
                Segment segment = new Segment(granted.first(), granted.count(), granted.stride());
                failures.forget(buffer.key());
                settled.addAll(buffer.loaded(segment, granted.overrides()));
            } else if (outcome instanceof KeyOutcome.Refused refused) {
                settled.addAll(buffer.loadFailed(refused.cause()));
            } else {
                locked.add(buffer);
            }
            buffer.handle().home().review(buffer);
        }
        retryLocked(locked);
        if (sendsMore) {
            sendWaitingLoads();
        }
        if (failure != null) {
            outage.failed(failure);
        } else if (outcomes.values().stream().anyMatch(KeyOutcome.Granted.class::isInstance)) {
            outage.succeeded();
        }
        settled.forEach(Claim::wake);
    }

    /** One key at a time waits for its row, so that locked rows cannot tie up the connections. The rest ask again soon. */
    private void retryLocked(List<KeyBuffer> locked) {
        for (KeyBuffer buffer : locked) {
            Slots.Slot slot = lockWaitSlots.tryTake();
            if (slot == null) {
                buffer.loadPutOff(RETRY_LOCKED_AFTER_NANOS);
            } else {
                CompletableFuture<KeyOutcome> reply = ledger.grantWaiting(buffer.request());
                String row = buffer.row();
                send(new Batch(List.of(buffer), slot), reply.thenApply(outcome -> Map.of(row, outcome)));
            }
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
