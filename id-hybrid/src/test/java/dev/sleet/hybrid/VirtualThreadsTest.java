package dev.sleet.hybrid;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.testkit.Engine;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Ten thousand virtual threads share one carrier, and the database answers none of them until all have made their call.
 * A caller that kept the carrier while it waited would stop the rest from making theirs.
 */
@EnabledForJreRange(min = JRE.JAVA_21)
class VirtualThreadsTest {
    private static final List<String> ONE_CARRIER =
            List.of("-Djdk.virtualThreadScheduler.parallelism=1", "-Djdk.virtualThreadScheduler.maxPoolSize=1");

    @ParameterizedTest
    @ValueSource(strings = {"empty lane", "cold keys"})
    @Execution(ExecutionMode.CONCURRENT)
    void tenThousandVirtualThreadsWaitForASlowDatabaseWithoutPinningTheirCarrier(String scenario) throws IOException {
        assertThat(run(scenario)).endsWith("all waited together", "10000 distinct");
    }

    @ConcurrentTest
    void aGeneratorThatKeepsItsCarrierIsCaught() throws IOException {
        assertThat(run("pinning")).endsWith("stalled");
    }

    private static List<String> run(String scenario) throws IOException {
        try (Site site = new Site(Engine.MYSQL);
                ChildJvm child = new ChildJvm(site.sql, ONE_CARRIER, Crowd.class, scenario)) {
            return child.lines().toList();
        }
    }

    static final class Crowd {
        private static final int THREADS = 10_000;
        private static final int KEYS = 20;

        private Crowd() {}

        public static void main(String[] args) throws Exception {
            GatedPool pool = new GatedPool();
            IdDatabase db = IdDatabase.of(pool);
            IntFunction<String> call = switch (args[0]) {
                case "empty lane" -> onEmptyLane(db, pool);
                case "cold keys" -> onColdKeys(db, pool);
                default -> thread -> spin(pool);
            };
            Executor virtual = (Executor)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
            CountDownLatch called = new CountDownLatch(THREADS);

            List<CompletableFuture<String>> results = IntStream.range(0, THREADS)
                    .mapToObj(thread -> CompletableFuture.supplyAsync(
                            () -> {
                                called.countDown();
                                return call.apply(thread);
                            },
                            virtual))
                    .toList();

            if (!called.await(args[0].equals("pinning") ? 1 : 50, TimeUnit.SECONDS)) {
                System.out.println("stalled");
                return;
            }
            System.out.println(
                    results.stream().anyMatch(CompletableFuture::isDone) ? "some did not wait" : "all waited together");
            pool.gate.complete(true);
            System.out.println(
                    results.stream().map(CompletableFuture::join).distinct().count() + " distinct");
        }

        private static IntFunction<String> onEmptyLane(IdDatabase db, GatedPool pool) {
            HybridIdGenerator ids = HybridIdGenerator.builder(db)
                    .segmentsOnly(true)
                    .maxClockSkew(Duration.ofHours(1))
                    .callTimeout(Site.PATIENCE)
                    .build();
            pool.gate = new CompletableFuture<>();
            while (ids.status().idsBuffered() > 0) {
                ids.nextId();
            }
            return thread -> Long.toString(ids.nextId());
        }

        private static IntFunction<String> onColdKeys(IdDatabase db, GatedPool pool) {
            SegmentAllocator keys = SegmentAllocator.builder(db)
                    .autoCreateKeys(true)
                    .callTimeout(Site.PATIENCE)
                    .build();
            pool.gate = new CompletableFuture<>();
            return thread ->
                    thread % KEYS + ":" + keys.generator("key" + thread % KEYS).nextId();
        }

        private static String spin(GatedPool pool) {
            while (!pool.isClosed()) {
                Thread.onSpinWait();
            }
            return "";
        }
    }

    /** Hands out connections only while its gate is open. Like a driver in native code, it pins a virtual thread. */
    private static final class GatedPool extends HikariDataSource {
        volatile CompletableFuture<Boolean> gate = CompletableFuture.completedFuture(true);

        GatedPool() {
            setJdbcUrl(System.getenv("CHILD_URL"));
            setUsername(System.getenv("CHILD_USER"));
            setPassword(System.getenv("CHILD_PASSWORD"));
            setMinimumIdle(0);
        }

        @Override
        public Connection getConnection() throws SQLException {
            while (Thread.currentThread().toString().startsWith("VirtualThread") && !gate.isDone()) {
                Thread.onSpinWait();
            }
            gate.join();
            return super.getConnection();
        }
    }
}
