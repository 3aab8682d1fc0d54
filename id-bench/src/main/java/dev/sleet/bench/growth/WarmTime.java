package dev.sleet.bench.growth;

import dev.sleet.bench.Login;
import dev.sleet.bench.Report;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The time to warm many keys in one call, against one grant after another. Each run has rows of its own. */
final class WarmTime {
    private static final int KEYS = 2_000;
    private static final int SPEED_UP = 10;
    private static final int RUNS = 5;

    /** A run in which the other keys wait for the locked one is stopped here. */
    private static final long LONGEST_RUN_NANOS = TimeUnit.SECONDS.toNanos(5);

    private WarmTime() {}

    /** One run, which returns its time in milliseconds. */
    @FunctionalInterface
    private interface Run {
        double millis(SegmentAllocator segments, List<String> keys) throws SQLException, InterruptedException;
    }

    static void judge(Login login, Report report) throws SQLException, InterruptedException {
        try (IdDatabase db = login.open()) {
            double singly =
                    median(1, "singly", login, db, (segments, keys) -> time(() -> keys.forEach(segments::warm)));
            Run together = (segments, keys) -> time(() -> segments.warm(keys.toArray(String[]::new)));
            Run hindered = (segments, keys) -> timeBehindBadKeys(login, segments, keys);
            String work = "warm() of " + Report.count(KEYS) + " keys";
            row(work, singly, median(RUNS, "together", login, db, together), report);
            row(
                    work + " behind a locked and an unknown one",
                    singly,
                    median(RUNS, "behind", login, db, hindered),
                    report);
        }
    }

    private static void row(String work, double singlyMillis, double millis, Report report) {
        report.row(List.of(
                work + ", median of " + RUNS,
                SPEED_UP + " x as fast as one by one",
                "%s ms against %s: %s x"
                        .formatted(
                                Report.number(millis),
                                Report.number(singlyMillis),
                                Report.number(singlyMillis / millis)),
                Report.verdict(singlyMillis >= SPEED_UP * millis)));
    }

    private static double median(int runs, String prefix, Login login, IdDatabase db, Run run)
            throws SQLException, InterruptedException {
        List<Double> millis = new ArrayList<>();
        for (int i = 0; i < runs; i++) {
            List<String> keys = KeyRows.create(login, prefix + i + "/", KEYS);
            try (SegmentAllocator segments = SegmentAllocator.builder(db).build()) {
                millis.add(run.millis(segments, keys));
            }
        }
        return millis.stream().sorted().toList().get(runs / 2);
    }

    /** The call itself ends only with the lock, so this times until all the other keys have a segment. */
    private static double timeBehindBadKeys(Login login, SegmentAllocator segments, List<String> keys)
            throws SQLException, InterruptedException {
        String locked = KeyRows.create(login, keys.get(0) + "/locked/", 1).get(0);
        List<String> all = new ArrayList<>(List.of(locked, "unknown"));
        all.addAll(keys);
        try (Connection holder = login.connect();
                Statement statement = holder.createStatement()) {
            holder.setAutoCommit(false);
            statement.execute("SELECT name FROM id_segment WHERE name = '" + locked + "' FOR UPDATE");
            long startNanos = System.nanoTime();
            CompletableFuture<?> call = CompletableFuture.runAsync(() -> segments.warm(all.toArray(String[]::new)));
            while (loadedKeys(segments) < keys.size() && System.nanoTime() - startNanos < LONGEST_RUN_NANOS) {
                Thread.sleep(10);
            }
            double millis = (System.nanoTime() - startNanos) / 1e6;
            holder.rollback();
            call.exceptionally(unknownKey -> null).join();
            return millis;
        }
    }

    private static long loadedKeys(SegmentAllocator segments) {
        return segments.status().keys().stream().filter(key -> key.step() > 0).count();
    }

    private static double time(Runnable work) {
        long startNanos = System.nanoTime();
        work.run();
        return (System.nanoTime() - startNanos) / 1e6;
    }
}
