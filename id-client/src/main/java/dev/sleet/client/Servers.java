package dev.sleet.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Sends a request to one server after another, until one gives values. Repeating a request leaves a gap at worst. */
final class Servers {
    /** A server answers within about 1.3 s even when its database does not. */
    private static final long SHORTEST_REQUEST_NANOS = SECONDS.toNanos(2);

    private final List<String> addresses;
    private final Http http;
    private final Duration timeout;
    private final long requestNanos;

    /** Staying with one server is what keeps values rising. */
    private final AtomicInteger preferred = new AtomicInteger();

    Servers(List<String> addresses, Http http, Duration timeout) {
        this.addresses = new ArrayList<>(addresses);
        this.http = http;
        this.timeout = timeout;
        this.requestNanos = Math.max(SHORTEST_REQUEST_NANOS, timeout.toNanos() / 3);
    }

    /** Returns a pause that doubles from 50 ms to 800 ms, less a random part so that clients do not move in step. */
    static long pauseNanos(long failuresInARow) {
        long longest = MILLISECONDS.toNanos(25L << Math.min(failuresInARow, 5));
        return ThreadLocalRandom.current().nextLong(longest / 2, longest);
    }

    /** Returns from 1 to {@code count} values. It asks each server once at most. */
    List<Run> runs(String path, int count) {
        long deadline = System.nanoTime() + requestNanos * (addresses.size() + 1);
        return askEach(path + "?count=" + count, body -> Replies.runs(body, count), deadline);
    }

    /** Returns one number. It goes round the servers until the timeout, unless one refuses. */
    String number(String path) {
        long deadline = System.nanoTime() + timeout.toNanos();
        for (int failures = 1; ; failures++) {
            try {
                return askEach(path, Replies::number, deadline);
            } catch (SleetClientException e) {
                if (!e.isRetryable()) {
                    throw new SleetClientException("Got no number. " + e.getMessage(), false);
                }
                sleep(Math.min(pauseNanos(failures), deadline - System.nanoTime()));
                if (deadline - System.nanoTime() <= 0) {
                    throw new SleetClientException(
                            "Got no number within " + timeout.toMillis() + " ms. " + e.getMessage(), true);
                }
            }
        }
    }

    private <T> T askEach(String path, Function<String, T> reader, long deadline) {
        List<String> causes = new ArrayList<>();
        boolean retryable = true;
        int start = preferred.get();
        for (int tried = 0; tried < addresses.size(); tried++) {
            int index = (start + tried) % addresses.size();
            long nanos = Math.min(requestNanos, deadline - System.nanoTime());
            if (tried > 0 && (nanos <= 0 || Thread.currentThread().isInterrupted())) {
                break;
            }
            try {
                T result = reader.apply(http.post(addresses.get(index) + path, nanos));
                if (tried > 0) {
                    preferred.set(index);
                }
                return result;
            } catch (SleetClientException e) {
                causes.add(addresses.get(index) + ": " + e.getMessage());
                retryable &= e.isRetryable();
                if (e.isRetryable()) {
                    // If this server took all of the call's time, the next call must not start with it again.
                    preferred.compareAndSet(index, (index + 1) % addresses.size());
                }
            }
        }
        throw new SleetClientException(String.join(" ", causes), retryable);
    }

    private static void sleep(long nanos) {
        try {
            NANOSECONDS.sleep(nanos);
        } catch (InterruptedException e) {
            throw SleetClientException.interrupted();
        }
    }
}
