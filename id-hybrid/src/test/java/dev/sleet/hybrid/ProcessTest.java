package dev.sleet.hybrid;

import static dev.sleet.hybrid.Site.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdLayout;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.internal.store.WorkerRow;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.SteppedClock;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a whole JVM can show: a crash, and an exit. */
class ProcessTest {
    private static final String TWO_SECONDS_ISSUED = "issued for two seconds";

    @AutoClose
    private final Site site = new Site(Engine.MYSQL);

    @ConcurrentTest
    void aRestartWithTheClockASecondBackRepeatsNothingThatWasIssuedBeforeKillDashNine() throws IOException {
        List<Long> beforeCrash = new ArrayList<>();
        try (ChildJvm child = new ChildJvm(site.sql, List.of(), Service.class, "issue")) {
            child.lines().forEach(line -> {
                if (line.equals(TWO_SECONDS_ISSUED)) {
                    child.close();
                } else if (!line.startsWith("Picked up")) {
                    beforeCrash.add(Long.parseLong(line));
                }
            });
        }
        WorkerRow abandoned = site.worker();
        site.clock.step(Duration.ofSeconds(-1));

        HybridIdGenerator ids = site.eager(site.db).workerIds(7, 7).build();
        List<Long> afterCrash = new ArrayList<>();
        eventually().until(() -> {
            long id = ids.nextId();
            afterCrash.add(id);
            return ids.layout().decode(id).worker() == 7;
        });

        assertThat(abandoned.token()).isNotNull();
        assertThat(afterCrash).doesNotContainAnyElementsOf(beforeCrash);
        // Random sequences make a collision rare even in shared milliseconds, so those are what is checked.
        assertThat(timesOfWorkerSeven(beforeCrash).max().orElseThrow()).isLessThanOrEqualTo(abandoned.untilMillis());
        assertThat(timesOfWorkerSeven(afterCrash).min().orElseThrow()).isGreaterThan(abandoned.untilMillis());
    }

    @ParameterizedTest
    @ValueSource(strings = {"close", "leave open"})
    @Execution(ExecutionMode.CONCURRENT)
    void theJvmExitsWhenMainReturnsWithOrWithoutClose(String scenario) throws IOException {
        try (ChildJvm child = new ChildJvm(site.sql, List.of(), Service.class, scenario)) {
            assertThat(child.lines()).endsWith("returning");
            assertThat(child.exitCode()).isZero();
        }
    }

    private static LongStream timesOfWorkerSeven(List<Long> ids) {
        return ids.stream()
                .map(IdLayout.DEFAULT::decode)
                .filter(id -> id.worker() == 7)
                .mapToLong(id -> id.time().toEpochMilli());
    }

    static final class Service {
        private Service() {}

        public static void main(String[] args) throws InterruptedException {
            IdDatabase db = ChildJvm.connect();
            SteppedClock clock = new SteppedClock();
            HybridIdGenerator ids = HybridIdGenerator.builder(db)
                    .clock(clock)
                    .workerIds(7, 7)
                    .leaseHorizon(Duration.ofMillis(args[0].equals("issue") ? 5_000 : 600_000))
                    .renewEvery(Duration.ofMillis(2_500))
                    .build();
            if (args[0].equals("issue")) {
                issueUntilKilled(ids);
            }
            // A rollback starts the lane's thread too.
            clock.step(Duration.ofHours(-1));
            while (!ids.layout().decode(ids.nextId()).fromSegment()) {
                Thread.sleep(5);
            }
            if (args[0].equals("close")) {
                ids.close();
                db.close();
            }
            System.out.println("returning");
        }

        private static void issueUntilKilled(HybridIdGenerator ids) throws InterruptedException {
            // Ends by itself in time, in case the parent has died.
            for (long start = System.nanoTime(); System.nanoTime() - start < TimeUnit.MINUTES.toNanos(2); ) {
                System.out.println(ids.nextId());
                if (System.nanoTime() - start > TimeUnit.MILLISECONDS.toNanos(2_000)) {
                    System.out.println(TWO_SECONDS_ISSUED);
                }
                Thread.sleep(1);
            }
        }
    }
}
