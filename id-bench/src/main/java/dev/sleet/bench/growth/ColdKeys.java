package dev.sleet.bench.growth;

import dev.sleet.bench.Login;
import dev.sleet.bench.Report;
import dev.sleet.core.IdException;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;

/** First calls on many keys from many threads, with the default timeout: alone, and in a flood of unknown keys. */
final class ColdKeys {
    private static final int KEYS = 5_000;
    private static final int THREADS = 500;

    private final LongAdder failedCalls = new LongAdder();
    private final LongAccumulator slowestNanos = new LongAccumulator(Math::max, 0);

    private ColdKeys() {}

    static void judge(Login login, Report report) throws SQLException, InterruptedException {
        String work = Report.count(KEYS) + " cold keys from " + THREADS + " threads";
        try (IdDatabase db = login.open();
                SegmentAllocator segments = SegmentAllocator.builder(db).build()) {
            draw(segments, KeyRows.create(login, "calm/", KEYS)).row(work, report);

            List<String> keys = KeyRows.create(login, "flooded/", KEYS);
            AtomicBoolean flooding = new AtomicBoolean(true);
            CompletableFuture<Long> flood = CompletableFuture.supplyAsync(() -> flood(segments, flooding));
            ColdKeys flooded = draw(segments, keys);
            flooding.set(false);
            flooded.row(work + ", beside " + Report.count(flood.join()) + " calls on unknown keys", report);
        }
    }

    /** Asks for made-up keys as fast as one thread can, without waiting for the answers, and returns how many. */
    private static long flood(SegmentAllocator segments, AtomicBoolean flooding) {
        long calls = 0;
        while (flooding.get()) {
            var unused = segments.generator("unknown/" + calls++).nextIdAsync();
        }
        return calls;
    }

    private static ColdKeys draw(SegmentAllocator segments, List<String> keys) throws InterruptedException {
        ColdKeys result = new ColdKeys();
        CompletableFuture<Boolean> start = new CompletableFuture<>();
        List<Thread> threads = new ArrayList<>();
        for (int from = 0; from < KEYS; from += KEYS / THREADS) {
            List<String> share = keys.subList(from, from + KEYS / THREADS);
            threads.add(new Thread(() -> {
                start.join();
                share.forEach(key -> result.call(segments, key));
            }));
        }
        threads.forEach(Thread::start);
        start.complete(true);
        for (Thread thread : threads) {
            thread.join();
        }
        return result;
    }

    private void call(SegmentAllocator segments, String key) {
        long startNanos = System.nanoTime();
        try {
            segments.generator(key).nextId();
        } catch (IdException e) {
            failedCalls.increment();
        }
        slowestNanos.accumulate(System.nanoTime() - startNanos);
    }

    private void row(String work, Report report) {
        report.row(List.of(
                work,
                "none fails",
                Report.count(failedCalls.sum()) + " failed; the slowest took " + Report.number(slowestNanos.get() / 1e6)
                        + " ms",
                Report.verdict(failedCalls.sum() == 0)));
    }
}
