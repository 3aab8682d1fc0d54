package dev.sleet.bench.speed;

import dev.sleet.bench.Subject;
import dev.sleet.core.IdLayout;
import java.io.IOException;
import java.util.function.LongSupplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Single calls on one shared generator. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class NextIdBenchmark {
    /** Caps an ID at 3.8 ns, so that the benchmark measures the code and not the wait for a millisecond. */
    private static final IdLayout WIDE = new IdLayout(IdLayout.DEFAULT.epoch(), 41, 4, 18, 1);

    @Param
    public Subject subject;

    private LongSupplier ids;

    @Setup
    public void open() throws IOException {
        ids = subject.snowflake(WIDE);
    }

    @Benchmark
    public long nextId() {
        return ids.getAsLong();
    }
}
