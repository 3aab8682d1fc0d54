package dev.sleet.client;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Serves IDs, or one key's values, from memory. It is refilled by one request at a time, so values leave in the order in
 * which the server gave them.
 *
 * <p>IDs hold a time, so they expire. They are replaced in the background before that, and an expired one is given out
 * only when no server gives a new one.
 */
final class Buffer {
    static final long REPLACE_AFTER_NANOS = SECONDS.toNanos(6);
    static final long EXPIRE_AFTER_NANOS = SECONDS.toNanos(9);

    private static final Logger LOG = Logger.getLogger("dev.sleet.client");
    private static final int MOST_PER_REQUEST = 1_000_000;

    /** A call takes the lock, and looks whether a refill is due, at the end of each slice. */
    private static final int SLICES_WHEN_FULL = 64;

    /** Runs a task in the background. */
    interface Scheduler {
        void schedule(Runnable task, long delayNanos);
    }

    private final String contents;
    private final boolean expires;
    private final IntFunction<List<Run>> source;
    private final Scheduler scheduler;
    private final LongSupplier nanoTime;
    private final Duration timeout;

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition refillEnded = lock.newCondition();
    private final BufferedValues values = new BufferedValues();
    private final Demand demand;
    private @Nullable SleetClientException lastFailure;
    private long failures;
    private long failuresInARow;
    private int waitingCalls;
    private boolean refillPending;
    private boolean closed;

    Buffer(
            String contents,
            boolean expires,
            IntFunction<List<Run>> source,
            Scheduler scheduler,
            LongSupplier nanoTime,
            Duration timeout) {
        this.contents = contents;
        this.expires = expires;
        this.source = source;
        this.scheduler = scheduler;
        this.nanoTime = nanoTime;
        this.timeout = timeout;
        this.demand = new Demand(nanoTime.getAsLong());
    }

    long next() {
        Slice slice = values.current();
        long value = isExpired(slice) ? Slice.NONE : slice.take();
        return value != Slice.NONE ? value : nextWithLock();
    }

    void close() {
        lock.lock();
        try {
            closed = true;
            values.clear();
            refillEnded.signalAll();
        } finally {
            lock.unlock();
        }
    }

    private long nextWithLock() {
        lock.lock();
        try {
            long earlierFailures = failures;
            long nanosLeft = timeout.toNanos();
            while (!closed) {
                values.advance(1 + fullSize() / SLICES_WHEN_FULL);
                if (values.count() > 0) {
                    refillIfDue();
                }
                Slice slice = values.current();
                if (!isExpired(slice) || lastFailure != null || nanosLeft <= 0) {
                    long value = slice.take();
                    if (value != Slice.NONE) {
                        return value;
                    }
                    if (values.count() > 0) {
                        continue; // Other threads emptied the slice.
                    }
                }
                if (nanosLeft <= 0 || (isRefused() && failures > earlierFailures)) {
                    throw noValue();
                }
                nanosLeft = awaitRefill(nanosLeft);
            }
            throw SleetClientException.closed();
        } finally {
            lock.unlock();
        }
    }

    @SuppressWarnings("WaitNotInLoop") // The loop is in the caller.
    private long awaitRefill(long nanos) {
        refillIfDue();
        waitingCalls++;
        try {
            return refillEnded.awaitNanos(nanos);
        } catch (InterruptedException e) {
            throw SleetClientException.interrupted();
        } finally {
            waitingCalls--;
        }
    }

    private void refillIfDue() {
        if (!refillPending && !closed && (agingValues() > 0 || isLow())) {
            // A call that finds nothing after a refusal should learn at once whether the refusal stands.
            boolean pause = failuresInARow > 0 && !(isRefused() && values.count() == 0);
            scheduler.schedule(this::refill, pause ? Servers.pauseNanos(failuresInARow) : 0);
            refillPending = true;
        }
    }

    private void refill() {
        long requestNanos = nanoTime.getAsLong();
        try {
            accept(source.apply(wanted()), requestNanos);
        } catch (SleetClientException e) {
            fail(e);
        } catch (RuntimeException | Error e) {
            // Such as a lack of memory or threads. Left pending, the refill would never be tried again.
            fail(new SleetClientException("The request could not be made: " + e + ".", true));
        }
    }

    private int wanted() {
        lock.lock();
        try {
            long missing = Math.max(fullSize() - youngValues(), waitingCalls);
            return (int) Math.max(1, Math.min(missing, MOST_PER_REQUEST));
        } finally {
            lock.unlock();
        }
    }

    private void accept(List<Run> runs, long requestNanos) {
        lock.lock();
        try {
            if (closed) {
                return;
            }
            refillPending = false;
            lastFailure = null;
            failuresInARow = 0;
            values.add(runs, requestNanos);
            if (expires) {
                long now = nanoTime.getAsLong();
                // A reply may be short. Aging IDs then stay until enough new ones have come to last through an outage.
                long longestKept = isLow() ? EXPIRE_AFTER_NANOS : REPLACE_AFTER_NANOS;
                values.dropOlderThan(now - Math.max(longestKept, now - requestNanos));
                scheduler.schedule(this::replaceAging, requestNanos + REPLACE_AFTER_NANOS + 1 - now);
            }
            refillEnded.signalAll();
            refillIfDue();
        } finally {
            lock.unlock();
        }
    }

    private void replaceAging() {
        lock.lock();
        try {
            refillIfDue();
        } finally {
            lock.unlock();
        }
    }

    private void fail(SleetClientException failure) {
        long left;
        boolean first;
        lock.lock();
        try {
            refillPending = false;
            first = lastFailure == null;
            lastFailure = failure;
            failures++;
            failuresInARow++;
            left = values.count();
            refillEnded.signalAll();
            // Otherwise it is calls that ask again, so an unused or misspelled key causes no traffic.
            if (expires && left > 0) {
                refillIfDue();
            }
        } finally {
            lock.unlock();
        }
        if (first && left > 0) {
            LOG.warning("Cannot get more " + contents + "; " + left + " are left in memory. " + failure.getMessage());
        }
    }

    private SleetClientException noValue() {
        String cause = lastFailure != null
                ? lastFailure.getMessage()
                : "No server has answered yet. Check the addresses, or raise timeout().";
        String waited = isRefused() ? "" : " within " + timeout.toMillis() + " ms";
        return new SleetClientException("Got no " + contents + waited + ". " + cause, !isRefused());
    }

    private boolean isExpired(Slice slice) {
        return expires && nanoTime.getAsLong() - slice.requestNanos > EXPIRE_AFTER_NANOS;
    }

    private boolean isRefused() {
        return lastFailure != null && !lastFailure.isRetryable();
    }

    private boolean isLow() {
        return youngValues() < fullSize() * 2 / 3;
    }

    private long youngValues() {
        return values.count() - agingValues();
    }

    private long agingValues() {
        return expires ? values.countOlderThan(nanoTime.getAsLong() - REPLACE_AFTER_NANOS) : 0;
    }

    private long fullSize() {
        return demand.fullSize(values.used(), nanoTime.getAsLong());
    }
}
