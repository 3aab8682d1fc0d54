package dev.sleet.bench.speed;

import dev.sleet.bench.Subject;
import dev.sleet.hybrid.HybridIdGenerator;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Sleet's batches, scored by the ID. No peer has a call for one. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class BatchBenchmark {
    private static final int SIZE = 1_000;

    private HybridIdGenerator ids;

    @Setup
    public void open() throws IOException {
        ids = Subject.hybrid(Layouts.WIDEST).build();
    }

    @Benchmark
    @OperationsPerInvocation(SIZE)
    public long[] nextIds() {
        return ids.nextIds(SIZE);
    }
}
