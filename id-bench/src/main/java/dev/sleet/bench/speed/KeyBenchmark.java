package dev.sleet.bench.speed;

import dev.sleet.bench.Subject;
import java.io.IOException;
import java.sql.SQLException;
import java.util.function.LongSupplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Single calls on one business key, with its refills from MySQL. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class KeyBenchmark {
    @Param({"FLOOR", "SLEET", "COSID"})
    public Subject subject;

    private LongSupplier counter;

    @Setup
    public void open() throws IOException, SQLException {
        counter = subject.counter();
    }

    @Benchmark
    public long nextValue() {
        return counter.getAsLong();
    }
}
