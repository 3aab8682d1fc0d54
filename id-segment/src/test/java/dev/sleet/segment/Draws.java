package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdException;
import dev.sleet.core.IdGenerator;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Ways to draw IDs and to check them. */
final class Draws {
    /** Longer than a loaded machine needs. Only a failing test waits this long. */
    static final Duration PATIENCE = Duration.ofSeconds(60);

    private Draws() {}

    static ConditionFactory eventually() {
        return Awaitility.await()
                .atMost(PATIENCE)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .dontCatchUncaughtExceptions();
    }

    static long[] singly(IdGenerator ids, int count) {
        return LongStream.generate(ids::nextId).limit(count).toArray();
    }

    /** Returns the first ID that comes, as a caller who retries would. */
    static long onceRecovered(IdGenerator ids) {
        return eventually()
                .ignoreExceptionsMatching(e -> e instanceof IdException typed && typed.isRetryable())
                .until(ids::nextId, id -> true);
    }

    static <T> CompletableFuture<T> inBackground(Callable<T> task) {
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
        return result;
    }

    /** Runs the task on many threads that start together, and returns their results in order. */
    static <T> List<T> atOnce(int threads, IntFunction<T> task) {
        CompletableFuture<Boolean> start = new CompletableFuture<>();
        List<CompletableFuture<T>> results = IntStream.range(0, threads)
                .mapToObj(i -> inBackground(() -> {
                    start.join();
                    return task.apply(i);
                }))
                .toList();
        start.complete(true);
        return results.stream().map(CompletableFuture::join).toList();
    }

    /** Wraps generators so that each ID must exceed all that any of them had returned when its call began. */
    static IdGenerator checkedAgainst(AtomicLong highest, IdGenerator ids) {
        return () -> {
            long before = highest.get();
            long id = ids.nextId();
            if (id <= before) {
                throw new AssertionError(id + " was issued after " + before);
            }
            highest.accumulateAndGet(id, Math::max);
            return id;
        };
    }

    static void assertEachRisesAndNoneRepeats(List<long[]> streams) {
        streams.forEach(ids -> assertThat(ids).isNotEmpty().isSorted());
        long[] all = streams.stream().flatMapToLong(Arrays::stream).sorted().toArray();
        assertThat(IntStream.range(1, all.length)
                        .filter(i -> all[i] == all[i - 1])
                        .mapToLong(i -> all[i]))
                .as("repeated IDs")
                .isEmpty();
    }

    static long buffered(SegmentAllocator allocator, String key) {
        return allocator.status().keys().stream()
                .filter(status -> status.name().equals(key))
                .mapToLong(AllocatorStatus.Key::idsBuffered)
                .sum();
    }
}
