package dev.sleet.bench.growth;

import dev.sleet.bench.Report;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The CPU time of all Java threads but the measuring one, while a generator holds a lease and nobody calls it. */
record IdleCost(int seconds, double cpuMillis) {
    private static final double LIMIT_PERCENT = 0.1;

    static IdleCost measure(IdDatabase sleet, int seconds) throws InterruptedException {
        try (HybridIdGenerator ids = HybridIdGenerator.builder(sleet).build()) {
            ids.nextId();
            Map<Long, Long> before = cpuNanosByThread();
            Thread.sleep(seconds * 1_000L);
            long nanos = cpuNanosByThread().entrySet().stream()
                    .mapToLong(thread -> thread.getValue() - before.getOrDefault(thread.getKey(), 0L))
                    .sum();
            return new IdleCost(seconds, nanos / 1e6);
        }
    }

    void judge(Report report) {
        double percent = cpuMillis / (seconds * 1_000) * 100;
        report.row(List.of(
                "an idle generator, with its pool",
                "next to no CPU (under " + LIMIT_PERCENT + "% of a core)",
                Report.number(percent) + "%: " + Report.number(cpuMillis) + " ms in " + seconds + " s",
                Report.verdict(percent < LIMIT_PERCENT)));
    }

    @SuppressWarnings("deprecation") // Thread.threadId() needs Java 19.
    private static Map<Long, Long> cpuNanosByThread() {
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
