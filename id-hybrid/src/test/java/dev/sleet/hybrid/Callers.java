package dev.sleet.hybrid;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdGenerator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Threads that keep drawing IDs, and check that each is above all that any of them had before the call. */
final class Callers implements AutoCloseable {
    private final AtomicLong highest = new AtomicLong();
    private final List<CompletableFuture<long[]>> threads = new ArrayList<>();
    private volatile boolean stopped;

    Callers(IdGenerator ids, int count) {
        for (int i = 0; i < count; i++) {
            threads.add(onNewThread(() -> draw(ids)));
        }
    }

    static <T> CompletableFuture<T> onNewThread(Callable<T> task) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread thread = new Thread(() -> {
            try {
                result.complete(task.call());
            } catch (Exception | AssertionError e) {
                result.completeExceptionally(e);
            }
        });
        thread.setDaemon(true);
        thread.start();
        return result.orTimeout(2, TimeUnit.MINUTES);
    }

    /** Runs the task on this many threads, which all begin together, and returns their results. */
    static <T> List<T> atOnce(int count, Callable<T> task) {
        return atOnce(count, () -> {}, task);
    }

    /** As {@link #atOnce(int, Callable)}, with something to do just before the threads begin. */
    static <T> List<T> atOnce(int count, Runnable first, Callable<T> task) {
        CountDownLatch go = new CountDownLatch(1);
        List<CompletableFuture<T>> results = IntStream.range(0, count)
                .mapToObj(i -> onNewThread(() -> {
                    go.await();
                    return task.call();
                }))
                .toList();
        first.run();
        go.countDown();
        return results.stream().map(CompletableFuture::join).toList();
    }

    long highest() {
        threads.stream().filter(CompletableFuture::isDone).forEach(CompletableFuture::join);
        return highest.get();
    }

    /** Stops the threads and returns their IDs in order, unless a call failed or an ID was repeated. */
    long[] finish() {
        close();
        long[] all = threads.stream()
                .flatMapToLong(thread -> Arrays.stream(thread.join()))
                .sorted()
                .toArray();
        assertThat(IntStream.range(1, all.length).filter(i -> all[i] == all[i - 1]))
                .as("positions of repeated IDs")
                .isEmpty();
        return all;
    }

    @Override
    public void close() {
        stopped = true;
    }

    private long[] draw(IdGenerator ids) {
        LongStream.Builder drawn = LongStream.builder();
        for (int call = 0; !stopped; call++) {
            long before = highest.get();
            for (long id : call % 10 == 0 ? ids.nextIds(20) : new long[] {ids.nextId()}) {
                if (id <= before) {
                    throw new AssertionError("id=" + id + " came after " + before);
                }
                before = id;
                drawn.add(id);
            }
            highest.accumulateAndGet(before, Math::max);
            if (call % 20 == 0) {
                LockSupport.parkNanos(1_000_000);
            }
        }
        return drawn.build().toArray();
    }
}
