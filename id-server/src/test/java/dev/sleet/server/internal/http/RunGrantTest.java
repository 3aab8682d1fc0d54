package dev.sleet.server.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.server.internal.http.RunGrant.Run;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RunGrantTest {
    private final AtomicLong nanos = new AtomicLong();
    private final AtomicLong last = new AtomicLong();
    private final List<Integer> batches = new ArrayList<>();

    @Test
    void aMillionValuesWithAStrideAreOneRunDrawnInSmallBatches() {
        assertThat(grant(1_000_000, withGaps(() -> 4)).result()).containsExactly(new Run(4, 1_000_000, 4));
        assertThat(batches).startsWith(1, 1, 2, 4).allMatch(size -> size <= Limits.COUNT);
    }

    @Test
    void theRunsHoldExactlyTheValuesThatWereDrawn() {
        Random random = new Random(1);
        long[] gaps = {1, 1, 1, 1, 1, 1, 2, 2, 4_000_000, Integer.MAX_VALUE, 1L << 32, (1L << 32) + 1};
        for (int round = 0; round < 200; round++) {
            List<Long> drawn = new ArrayList<>();
            IntFunction<Future<long[]>> source = withGaps(() -> gaps[random.nextInt(gaps.length)]);
            int wanted = 1 + random.nextInt(RunGrant.MOST_RUNS);

            List<Run> runs = grant(
                            wanted,
                            count -> source.apply(count)
                                    .onSuccess(values -> LongStream.of(values).forEach(drawn::add)))
                    .result();

            assertThat(runs.stream()
                            .flatMap(run ->
                                    LongStream.range(0, run.count()).mapToObj(i -> run.first() + i * run.stride())))
                    .hasSize(wanted)
                    .containsExactlyElementsOf(drawn);
        }
    }

    @Test
    void scatteredValuesStopAtTheMostRuns() {
        assertThat(grant(1_000_000, withGaps(() -> 1L << 40)).result()).hasSize(RunGrant.MOST_RUNS);
    }

    @Test
    void aSlowSourceGivesWhatWasDrawnInTime() {
        List<Promise<long[]>> waiting = new ArrayList<>();
        Future<List<Run>> runs = grant(100, count -> {
            waiting.add(Promise.promise());
            return waiting.get(waiting.size() - 1).future();
        });

        waiting.get(0).complete(new long[] {7});
        assertThat(runs.isComplete()).isFalse();
        nanos.addAndGet(RunGrant.DRAWING_TIME.toNanos());
        waiting.get(1).complete(new long[] {8});

        assertThat(runs.result()).containsExactly(new Run(7, 2, 1));
        assertThat(waiting).hasSize(2);
    }

    @Test
    void aFailureIsReportedOnlyIfNothingWasDrawn() {
        Problem dry = new Problem(503, "The key has run dry.");
        IntFunction<Future<long[]>> values = withGaps(() -> 1);
        IntFunction<Future<long[]>> eightValues =
                count -> last.get() < 8 ? values.apply(count) : Future.failedFuture(dry);

        assertThat(grant(100, eightValues).result()).containsExactly(new Run(1, 8, 1));
        assertThat(grant(100, eightValues).cause()).isSameAs(dry);
    }

    private Future<List<Run>> grant(int wanted, IntFunction<Future<long[]>> source) {
        return new RunGrant(wanted, source, nanos::get).draw();
    }

    private IntFunction<Future<long[]>> withGaps(LongSupplier gap) {
        return count -> {
            batches.add(count);
            return Future.succeededFuture(LongStream.generate(() -> last.addAndGet(gap.getAsLong()))
                    .limit(count)
                    .toArray());
        };
    }
}
