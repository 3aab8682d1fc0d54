package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.testkit.Engine;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A real JVM, so that the log of the pool and the driver is seen too. */
@Tag("slow")
class CleanCloseTest {
    @ParameterizedTest
    @EnumSource
    void aCloseDuringPrefetchesLogsNoFailure(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            ProcessBuilder child = Program.java(ClosesDuringPrefetches.class, Map.of("url", site.sql.url()));
            child.environment().putAll(Map.of("TEST_USER", site.sql.user(), "TEST_PASSWORD", site.sql.password()));

            assertThat(Program.run(child))
                    .contains("closed every time")
                    .doesNotContain("DATABASE_FAILING", "Exception", "ERROR", "SEVERE");
        }
    }

    static final class ClosesDuringPrefetches {
        private static final int ROUNDS = 10;

        public static void main(String[] args) {
            for (int round = 0; round < ROUNDS; round++) {
                try (IdDatabase db = IdDatabase.connect(
                        System.getProperty("url"), System.getenv("TEST_USER"), System.getenv("TEST_PASSWORD"))) {
                    SegmentAllocator allocator = SegmentAllocator.builder(db)
                            .autoCreateKeys(true)
                            .callTimeout(Draws.PATIENCE)
                            .listener(System.out::println)
                            .build();
                    allocator.warm("a", "b", "c");
                    for (String key : new String[] {"a", "b", "c"}) {
                        allocator.generator(key).nextIds(500);
                    }
                    // Each round meets the prefetches at a later step.
                    LockSupport.parkNanos(round * 500_000L);
                }
            }
            System.out.println("closed every time");
        }
    }
}
