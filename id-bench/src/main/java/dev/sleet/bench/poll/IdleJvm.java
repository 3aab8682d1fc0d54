package dev.sleet.bench.poll;

import dev.sleet.bench.Login;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * The child JVM of {@link Poll}. It holds a lease and a key, and makes no call. It says when it has settled, and later
 * prints the CPU nanoseconds since then: of its Java threads, and of the whole process.
 */
final class IdleJvm {
    static final String SETTLED = "settled";

    private static final Duration TIME_TO_SETTLE = Duration.ofSeconds(12);

    private IdleJvm() {}

    /** The argument is the number of seconds to measure. */
    public static void main(String[] args) throws IOException, InterruptedException {
        try (IdDatabase database = Login.inherited().open();
                HybridIdGenerator ids = HybridIdGenerator.builder(database).build();
                SegmentAllocator keys = SegmentAllocator.builder(database).build()) {
            keys.createKey("order", 1);
            keys.warm("order");
            ids.nextId();
            Thread.sleep(TIME_TO_SETTLE.toMillis());

            Map<Long, Long> threadsBefore = nanosByThread();
            long processBefore = processNanos();
            System.out.println(SETTLED);
            Thread.sleep(Long.parseLong(args[0]) * 1_000);
            long process = processNanos() - processBefore;
            System.out.println(nanosByThread().entrySet().stream()
                    .mapToLong(thread -> thread.getValue() - threadsBefore.getOrDefault(thread.getKey(), 0L))
                    .sum());
            System.out.println(process);
            // The last count is taken meanwhile, and must not include the statements that close the process.
            Thread.sleep(1_000);
        }
    }

    private static long processNanos() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }

    @SuppressWarnings("deprecation") // Thread.threadId() needs Java 19.
    private static Map<Long, Long> nanosByThread() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        Map<Long, Long> nanos = new HashMap<>();
        for (long id : threads.getAllThreadIds()) {
            long used = threads.getThreadCpuTime(id);
            if (used >= 0 && id != Thread.currentThread().getId()) {
                nanos.put(id, used);
            }
        }
        return nanos;
    }
}
