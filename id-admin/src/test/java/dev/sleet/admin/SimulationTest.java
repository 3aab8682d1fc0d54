package dev.sleet.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sleet.segment.AllocatorStatus;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.ManualTime;
import dev.sleet.segment.SegmentAllocator;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulationTest {
    private static final Duration OUTAGE = Duration.ofMinutes(1);
    private static final Duration GRANT = Duration.ofMillis(5);

    @ParameterizedTest
    @CsvSource({
        "0.001, PT1S,",
        "0.05, PT24H,",
        "3, PT10M,",
        "200, PT30S,",
        "50000, PT1H,",
        "10000000, PT24H,",
        "1000, PT1M, PT5M",
        "0.001, PT1M, PT1S",
        "200, PT10M, PT30S",
        "1000000, PT2H, PT1H"
    })
    void adviceHoldsInSimulationAtEveryScale(double rate, Duration outage, Duration runsFor) {
        Workload load = new Workload(rate, outage, runsFor);
        StepAdvice advice = StepAdvice.of(load, GRANT);

        TuningReport.Outcome outcome = Simulation.run(advice.onTopOf(KeySettings.NONE), load, GRANT);

        assertThat(outcome.survives(outage)).as("%s", outcome).isTrue();
        assertThat(outcome.stalls()).isZero();
    }

    @Test
    void theSimulationAgreesWithArithmeticOnAFixedStep() {
        TuningReport.Outcome outcome =
                Simulation.run(fixed(60_000, 0.25), new Workload(1_000, OUTAGE, null), Duration.ofSeconds(1));

        assertThat(outcome.grantsPerMinute()).isCloseTo(1, withinPercentage(1));
        assertThat(outcome.outageSurvived()).isCloseTo(Duration.ofSeconds(44), Duration.ofMillis(200));
        assertThat(outcome.idsLostPerRestart()).isCloseTo(104_000, withinPercentage(1));
        assertThat(outcome.stalls()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"3, 3000, false", "200, 600, false", "5000, 60, false", "200, 2700, true"})
    void theSimulationAgreesWithTheRealAllocator(int rate, int seconds, boolean guard) {
        ManualTime time = ManualTime.startingAt(Instant.parse("2030-01-01T00:00:00Z"));
        try (IdDatabase db = IdDatabase.inMemory(time)) {
            IdAdmin.of(db).configure(settings -> settings.withGuardEnabled(guard));
            SegmentAllocator allocator = SegmentAllocator.builder(db).build();
            allocator.createKey("order", 1);
            allocator.warm("order");
            int idsPerCall = Math.max(1, rate / 200);
            for (int drawn = 0; drawn < rate * seconds; drawn += idsPerCall) {
                time.advance(Duration.ofSeconds(idsPerCall).dividedBy(rate));
                allocator.generator("order").nextIds(idsPerCall);
            }

            TuningReport.Outcome outcome = Simulation.run(
                    KeySettings.NONE, new Workload(rate, OUTAGE, Duration.ofSeconds(seconds)), Duration.ZERO);

            AllocatorStatus.Key real = allocator.status().keys().get(0);
            assertThat(outcome.step()).isCloseTo(real.step(), withinPercentage(5));
            if (!guard) {
                assertThat(outcome.idsLostPerRestart()).isCloseTo(real.idsBuffered(), withinPercentage(5));
            }
        }
    }

    @Test
    void theWarmFiguresWaitForTheStepToSettle() {
        TuningReport.Outcome outcome = Simulation.run(KeySettings.NONE, new Workload(5_000, OUTAGE, null), GRANT);

        assertThat(outcome.outageSurvivedWarm()).isCloseTo(Duration.ofMinutes(9), Duration.ofSeconds(10));
        assertThat(outcome.grantsPerMinute()).isCloseTo(0.1, withinPercentage(2));
    }

    @Test
    void theSimulationShowsStallsWhenAGrantOutlastsTheBuffer() {
        TuningReport.Outcome outcome = Simulation.run(fixed(100, 0.9), new Workload(10_000, OUTAGE, null), GRANT);

        assertThat(outcome.stalls()).isGreaterThanOrEqualTo(9);
        assertThat(outcome.outageSurvived()).isZero();
    }

    @Test
    void aJobLoadsOneSegmentAndWastesLittleOfIt() {
        Workload job = new Workload(200, Duration.ofMinutes(10), Duration.ofSeconds(30));
        StepAdvice advice = StepAdvice.of(job, GRANT);

        TuningReport.Outcome outcome = Simulation.run(advice.onTopOf(KeySettings.NONE), job, GRANT);

        assertThat(outcome.idsLostPerRestart())
                .isEqualTo(advice.minStep() - 6_000)
                .isLessThan(1_000);
    }

    private static KeySettings fixed(long step, double prefetchAt) {
        return KeySettings.NONE.withMinStep(step).withMaxStep(step).withPrefetchAt(prefetchAt);
    }
}
