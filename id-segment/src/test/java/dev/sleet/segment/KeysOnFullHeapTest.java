package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdException;
import dev.sleet.core.IdGenerator;
import dev.sleet.testkit.Engine;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class KeysOnFullHeapTest {
    @Test
    void everyKeyServesAgainOnceTheHeapHasRoom() {
        try (Site site = Site.withKeys(Engine.MYSQL)) {
            ProcessBuilder jvm = Program.java(Service.class, Map.of());
            jvm.command().add(1, "-Xmx32m");
            jvm.environment()
                    .putAll(Map.of("URL", site.sql.url(), "USER", site.sql.user(), "PASSWORD", site.sql.password()));

            assertThat(Program.run(jvm)).contains("All keys serve again");
        }
    }

    /** Draws from keys with small steps, so that loads are under way all the time that the heap is full. */
    static final class Service {
        private static final Duration FULL_FOR = Duration.ofSeconds(4);
        private static final AtomicInteger ERRORS = new AtomicInteger();
        private static volatile boolean drawing = true;
        private static volatile Object @Nullable [] ballast;

        private Service() {}

        public static void main(String[] args) throws InterruptedException {
            IdDatabase db = IdDatabase.connect(System.getenv("URL"), System.getenv("USER"), System.getenv("PASSWORD"));
            SegmentAllocator allocator = SegmentAllocator.builder(db)
                    .minStep(20)
                    .maxStep(20)
                    .autoCreateKeys(true)
                    .build();
            List<IdGenerator> keys = IntStream.range(0, 8)
                    .mapToObj(i -> allocator.generator("key" + i))
                    .toList();
            // Rehearsed with room to spare, since a class that fails to initialize is lost for good.
            keys.forEach(Service::drawPatiently);
            keys.forEach(
                    ids -> ids.nextIdsAsync(100).handle((drawn, thrown) -> true).join());
            List<Thread> callers = keys.stream()
                    .map(ids -> new Thread(() -> drawUntilStopped(ids)))
                    .toList();
            callers.forEach(Thread::start);

            keepHeapFull();
            drawing = false;
            for (Thread caller : callers) {
                caller.join();
            }

            long freedAtNanos = System.nanoTime();
            keys.forEach(Service::drawPatiently);
            assertThat(ERRORS).as("calls that met the full heap").hasPositiveValue();
            System.out.println("All keys serve again, after " + Duration.ofNanos(System.nanoTime() - freedAtNanos));
        }

        private static void drawPatiently(IdGenerator ids) {
            Draws.eventually()
                    .ignoreExceptionsInstanceOf(IdException.class)
                    .until(() -> Draws.singly(ids, 100) != null);
        }

        private static void drawUntilStopped(IdGenerator ids) {
            while (drawing) {
                try {
                    ids.nextId();
                } catch (OutOfMemoryError | IdException e) {
                    ERRORS.incrementAndGet();
                }
            }
        }

        private static void keepHeapFull() {
            long endNanos = System.nanoTime() + FULL_FOR.toNanos();
            int slots = 1 << 16;
            while (System.nanoTime() - endNanos < 0) {
                try {
                    Object[] more = new Object[slots];
                    more[0] = ballast;
                    ballast = more;
                } catch (OutOfMemoryError e) {
                    slots = Math.max(1, slots / 4);
                }
            }
            ballast = null;
        }
    }
}
