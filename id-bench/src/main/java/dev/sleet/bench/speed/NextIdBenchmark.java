package dev.sleet.bench.speed;

import dev.sleet.bench.Subject;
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
    @Param
    public Subject subject;

    private LongSupplier ids;

    @Setup
    public void open() throws IOException {
        ids = subject.snowflake(Layouts.WIDE);
    }

    @Benchmark
    public long nextId() {
        return ids.getAsLong();
    }
}
