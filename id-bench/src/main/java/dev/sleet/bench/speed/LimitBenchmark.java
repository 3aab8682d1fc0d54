package dev.sleet.bench.speed;

import dev.sleet.bench.Subject;
import dev.sleet.core.IdLayout;
import java.io.IOException;
import java.util.function.LongSupplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** The default layout at its limit of 4,096 IDs a millisecond: in a burst, and for good. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class LimitBenchmark {
    private static final int BURST = 1_000_000;

    @Param
    public Subject subject;

    private LongSupplier ids;

    /** The clock has caught up with any lead that the last burst took. */
    @State(Scope.Benchmark)
    public static class Rested {
        @Setup(Level.Iteration)
        public void rest() throws InterruptedException {
            Thread.sleep(300);
        }
    }

    /** The lead that the pause between iterations gave back is spent, so that it cannot add to the rate. */
    @State(Scope.Benchmark)
    public static class Spent {
        private static final long SPEND_NANOS = 100_000_000;

        @Setup(Level.Iteration)
        public void spend(LimitBenchmark benchmark) {
            long start = System.nanoTime();
            while (System.nanoTime() - start < SPEND_NANOS) {
                var unused = benchmark.ids.getAsLong();
            }
        }
    }

    @Setup
    public void open() throws IOException {
        ids = subject.snowflake(IdLayout.DEFAULT);
    }

    @Benchmark
    @BenchmarkMode(Mode.SingleShotTime)
    @OperationsPerInvocation(BURST)
    public void burst(Rested rested, Blackhole sink) {
        for (int i = 0; i < BURST; i++) {
            sink.consume(ids.getAsLong());
        }
    }

    @Benchmark
    public long sustained(Spent spent) {
        return ids.getAsLong();
    }
}
