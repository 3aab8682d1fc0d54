package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdGenerator;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.testkit.Engine;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A real JVM whose heap is full for some seconds, while requests and timers run. */
@Tag("slow")
class FullHeapTest {
    @ParameterizedTest
    @EnumSource
    void everyRequestEndsAndTimersAndKeysGoOn(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            ProcessBuilder child = Program.java(FillsItsHeap.class, Map.of("url", site.sql.url()));
            child.command().add(1, "-Xmx32m");
            child.environment().putAll(Map.of("TEST_USER", site.sql.user(), "TEST_PASSWORD", site.sql.password()));

            assertThat(Program.run(child)).contains("recovered").doesNotContain("heap was full 0 times");
        }
    }

    static final class FillsItsHeap {
        private static final Duration FULL_FOR = Duration.ofSeconds(3);
        private static final int KEYS = 4;

        /** A chain of blocks, which unlike a list needs no room to grow. */
        private static volatile Object[] ballast;

        public static void main(String[] args) {
            IdDatabase db = IdDatabase.connect(
                    System.getProperty("url"), System.getenv("TEST_USER"), System.getenv("TEST_PASSWORD"));
            SegmentAllocator allocator = SegmentAllocator.builder(db)
                    .minStep(10)
                    .maxStep(10)
                    .autoCreateKeys(true)
                    .build();
            List<Drawer> drawers = IntStream.range(0, KEYS)
                    .mapToObj(i -> new Drawer(allocator.generator("key" + i)))
                    .toList();
            Renewer renewer = new Renewer(Backend.of(db));
            awaitProgress(drawers, renewer);

            int times = keepHeapFull();
            System.out.println("The heap was full " + times + " times");

            awaitProgress(drawers, renewer);
            System.out.println("recovered");
        }

        private static int keepHeapFull() {
            int times = 0;
            long end = System.nanoTime() + FULL_FOR.toNanos();
            for (int size = 1 << 18; System.nanoTime() - end < 0; ) {
                try {
                    ballast = new Object[] {ballast, new byte[size]};
                } catch (OutOfMemoryError e) {
                    size /= 8;
                    times++;
                }
            }
            ballast = null;
            return times;
        }

        private static void awaitProgress(List<Drawer> drawers, Renewer renewer) {
            long repliesBefore = renewer.replies.get();
            Draws.eventually().until(() -> renewer.replies.get() > repliesBefore + 3);
            for (Drawer drawer : drawers) {
                long before = drawer.latest;
                Draws.eventually()
                        .untilAsserted(
                                () -> assertThat(drawer.latest).as("%s", drawer).isGreaterThan(before + 50));
            }
        }
    }

    /** Starts a request from the timer whenever its last has ended, as the renewal of a lease does. */
    private static final class Renewer {
        final AtomicLong replies = new AtomicLong();
        private CompletableFuture<?> latest = CompletableFuture.completedFuture(true);

        Renewer(Backend backend) {
            var unused = backend.lifecycle().register(() -> latest, Duration.ofMillis(5), () -> {
                if (latest.isDone()) {
                    replies.addAndGet(latest.isCompletedExceptionally() ? 0 : 1);
                    latest = backend.transactions().start(Store.Queue.LEASE, Tables::namespaces);
                }
            });
        }
    }

    /** Draws from one key for ever, and outlives whatever a call throws. */
    private static final class Drawer {
        private final Thread thread;
        volatile long latest;
        private volatile Throwable latestFailure;

        Drawer(IdGenerator ids) {
            thread = new Thread(() -> {
                while (true) {
                    try {
                        latest = ids.nextId();
                        Thread.sleep(1);
                    } catch (Throwable e) {
                        latestFailure = e;
                    }
                }
            });
            thread.setDaemon(true);
            thread.start();
        }

        @Override
        public String toString() {
            return "a thread that last met " + latestFailure + ", and is at " + List.of(thread.getStackTrace());
        }
    }
}
