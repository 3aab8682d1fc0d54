package dev.sleet.bench.speed;

import dev.sleet.bench.Subject;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.hybrid.Mode;
import dev.sleet.testkit.SteppedClock;
import java.io.IOException;
import java.time.Duration;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.runner.IterationType;

/**
 * One thread's calls in each mode. Both modes run on a {@link SteppedClock}, and both count the IDs that came from the
 * lane, so the rollback is all that differs.
 */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class ModeBenchmark {
    private static final double LEAST_SHARE = 0.99;
    private static final long LANE_BITS = (Layouts.WIDE.maxWorkerId() + 1L) << Layouts.WIDE.sequenceBits();

    /** Longer than any run, so that the clock cannot catch up. */
    private static final Duration ROLLBACK = Duration.ofHours(1);

    @Param({"SNOWFLAKE", "SEGMENT"})
    public Mode mode;

    HybridIdGenerator ids;
    private long calls;
    private long fromLane;

    @Setup
    public void open() throws IOException {
        SteppedClock clock = new SteppedClock();
        ids = Subject.hybrid(Layouts.WIDE).clock(clock).build();
        ids.nextId();
        if (mode == Mode.SEGMENT) {
            clock.step(ROLLBACK.negated());
        }
    }

    @Benchmark
    public long nextId() {
        long id = ids.nextId();
        calls++;
        fromLane += (id & LANE_BITS) == LANE_BITS ? 1 : 0;
        return id;
    }

    @TearDown(Level.Iteration)
    public void forgetWarmUp(IterationParams iteration) {
        if (iteration.getType() == IterationType.WARMUP) {
            calls = 0;
            fromLane = 0;
        }
    }

    @TearDown
    public void checkMode() {
        // Coasting issues IDs of the lease too, so for SNOWFLAKE only the status can rule it out.
        boolean switched = ids.status().switches().values().stream().anyMatch(count -> count > 0);
        boolean stayed = mode == Mode.SEGMENT ? fromLane >= LEAST_SHARE * calls : !switched;
        if (!stayed) {
            throw new IllegalStateException("The generator did not stay in mode=" + mode + ": " + fromLane + " of "
                    + calls + " IDs came from segments. " + ids.status());
        }
    }
}
