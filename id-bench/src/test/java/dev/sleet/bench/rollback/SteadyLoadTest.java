package dev.sleet.bench.rollback;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sleet.bench.Subject;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

class SteadyLoadTest {
    private static final long MILLI = 1_000_000;

    private long now;
    private long calls;

    @Test
    void chargesCallsForTheirWaitBehindAStalledOne() {
        Span span = run(call -> {
            now += call == 1 ? 800 * MILLI : 0;
            return call;
        });

        assertThat(span.calls()).isEqualTo(Scenario.CALLS_PER_SECOND);
        assertThat(span.longestCall()).isCloseTo(800 * MILLI, withinPercentage(1));
        assertThat(span.p50()).isCloseTo(300 * MILLI, withinPercentage(5));
    }

    @Test
    void countsFailuresAndGoesOn() {
        Span span = run(call -> {
            if (call % 4 == 0) {
                throw new IllegalStateException("The clock went back");
            }
            return call;
        });

        assertThat(span.failed()).isEqualTo(span.calls() / 4);
        assertThat(span.notRising()).isZero();
    }

    @Test
    void countsIdsThatDoNotRise() {
        assertThat(run(call -> call > 9_000 ? call - 500 : call).notRising()).isEqualTo(500);
    }

    private Span run(LongUnaryOperator idOfCall) {
        SteadyLoad load = new SteadyLoad(1_000, () -> now += 1_000);
        load.run(() -> idOfCall.applyAsLong(++calls));
        return load.summarize(Subject.AGRONA, Scenario.ROLLBACK, 0, 1_000);
    }
}
