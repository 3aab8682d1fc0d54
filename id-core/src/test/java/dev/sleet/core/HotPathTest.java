package dev.sleet.core;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The generator on real threads and real time. */
class HotPathTest {
    @ParameterizedTest
    @CsvSource({"12, 20000", "2, 150"})
    void idsRiseAcrossThreadsAndBatchesWhileTheClockJumpsAbout(int sequenceBits, int calls) {
        AtomicLong readings = new AtomicLong();
        IdGenerator ids = SnowflakeIdGenerator.builder()
                .workerId(1)
                .layout(new IdLayout(IdLayout.DEFAULT.epoch(), 41, 4, sequenceBits, 0))
                .rollbackPolicy(RollbackPolicy.carry())
                .callTimeout(Duration.ofMinutes(1))
                .clock(() -> Instant.now().minusMillis(readings.incrementAndGet() / 100 % 3 * 40))
                .build();
        AtomicLong highest = new AtomicLong();
        Supplier<LongStream> caller = () -> {
            LongStream.Builder mine = LongStream.builder();
            for (int i = 0; i < calls; i++) {
                long before = highest.get();
                long[] drawn = i % 10 == 0 ? ids.nextIds(5) : new long[] {ids.nextId()};
                assertThat(drawn[0]).isGreaterThan(before);
                highest.accumulateAndGet(drawn[drawn.length - 1], Math::max);
                Arrays.stream(drawn).forEach(mine);
            }
            return mine.build();
        };

        List<CompletableFuture<LongStream>> threads = IntStream.range(0, 6)
                .mapToObj(i -> CompletableFuture.supplyAsync(caller, task -> new Thread(task).start()))
                .toList();

        assertThat(threads.stream()
                        .flatMapToLong(CompletableFuture::join)
                        .distinct()
                        .count())
                .isEqualTo(6L * calls * 14 / 10);
    }

    @Test
    void aCrowdOfThreadsAndAsynchronousCallsIsServedInFullWithNoRepeat() {
        IdGenerator ids = SnowflakeIdGenerator.builder()
                .workerId(1)
                .layout(new IdLayout(IdLayout.DEFAULT.epoch(), 41, 4, 2, 0))
                .callTimeout(Duration.ofMinutes(1))
                .rollbackPolicy(RollbackPolicy.carry())
                .build();

        List<CompletableFuture<long[]>> calls = IntStream.range(0, 200)
                .mapToObj(i -> i % 2 == 0
                        ? ids.nextIdsAsync(5)
                        : CompletableFuture.supplyAsync(() -> ids.nextIds(5), task -> new Thread(task).start()))
                .toList();

        assertThat(calls).allSatisfy(call -> assertThat(call.join()).isSorted());
        assertThat(calls.stream().flatMapToLong(call -> Arrays.stream(call.join())))
                .hasSize(1_000)
                .doesNotHaveDuplicates();
    }

    /** Each round spans many milliseconds, so it covers their first IDs, and the waits when one is full. */
    @ParameterizedTest
    @CsvSource({"12, 100000", "2, 100"})
    void nextIdAllocatesNothing(int sequenceBits, int calls) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        IdGenerator ids = SnowflakeIdGenerator.builder()
                .workerId(1)
                .layout(new IdLayout(IdLayout.DEFAULT.epoch(), 41, 4, sequenceBits, 0))
                .rollbackPolicy(RollbackPolicy.carry())
                .build();

        // The best of several rounds, as loading a class or compiling a method allocates once.
        long fewestBytes = Long.MAX_VALUE;
        for (int round = 0; round < 5; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < calls; i++) {
                ids.nextId();
            }
            fewestBytes = Math.min(fewestBytes, threads.getCurrentThreadAllocatedBytes() - before);
        }

        assertThat(threads.getCurrentThreadAllocatedBytes())
                .as("allocation is measured")
                .isPositive();
        assertThat(fewestBytes).isZero();
    }
}
