package dev.sleet.bench.growth;

import dev.sleet.bench.Report;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.testkit.TestDatabase;
import java.util.Arrays;
import java.util.List;

/** The time of {@code build()} on a warm pool, in a namespace where other processes hold leases. */
record StartTime(int taken, double medianMillis, double slowestMillis) {
    private static final int WARM_UPS = 10;
    private static final int BUILDS = 31;
    private static final int LIMIT_MILLIS = 100;

    static StartTime measure(TestDatabase database, IdDatabase sleet, int taken) throws InterruptedException {
        String namespace = "taken-" + taken;
        long now = System.currentTimeMillis();
        database.execute("""
                INSERT INTO id_worker
                    (namespace, worker_id, token, holder, reserved_from, reserved_until, last_seen, skew_ms)
                WITH RECURSIVE workers (id) AS (SELECT 0 UNION ALL SELECT id + 1 FROM workers WHERE id + 1 < ?)
                SELECT ?, id, UUID(), 'another process', ?, ? + 600000, ?, 0 FROM workers""", taken, namespace, now, now, now);
        double[] millis = new double[WARM_UPS + BUILDS];
        for (int i = 0; i < millis.length; i++) {
            // The worker ID that was just released is free only once its last millisecond has passed.
            Thread.sleep(5);
            long start = System.nanoTime();
            try (HybridIdGenerator ids =
                    HybridIdGenerator.builder(sleet).namespace(namespace).build()) {
                millis[i] = (System.nanoTime() - start) / 1e6;
                if (ids.status().worker().orElse(-1) < taken) {
                    throw new IllegalStateException("build() did not claim a free worker ID: " + ids.status());
                }
            }
        }
        Arrays.sort(millis, WARM_UPS, millis.length);
        return new StartTime(taken, millis[WARM_UPS + BUILDS / 2], millis[millis.length - 1]);
    }

    void judge(Report report) {
        report.row(List.of(
                "build() with " + taken + " workers taken",
                "under " + LIMIT_MILLIS + " ms",
                "median " + Report.number(medianMillis) + " ms, slowest of " + BUILDS + " "
                        + Report.number(slowestMillis) + " ms",
                Report.verdict(slowestMillis < LIMIT_MILLIS)));
    }
}
