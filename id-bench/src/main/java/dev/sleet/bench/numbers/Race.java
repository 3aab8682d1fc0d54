package dev.sleet.bench.numbers;

import dev.sleet.bench.Estimate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * The calls a second of Sleet and of a baseline, for calls that take microseconds or more. The two take short turns, so
 * that a drift of the machine falls on both alike.
 */
record Race(Estimate sleet, Estimate baseline) {
    private static final Duration TURN = Duration.ofMillis(200);

    /** Each list holds one call for each thread. The first third of the time is a warm-up. */
    static Race run(List<Callable<?>> sleet, List<Callable<?>> baseline, Duration time)
            throws InterruptedException, ExecutionException {
        List<Double> sleetRates = new ArrayList<>();
        List<Double> baselineRates = new ArrayList<>();
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (long round = Math.max(6, time.dividedBy(TURN) / 2); round > 0; round--) {
                sleetRates.add(rate(sleet, threads));
                baselineRates.add(rate(baseline, threads));
            }
        } finally {
            threads.shutdown();
        }
        return new Race(afterWarmUp(sleetRates), afterWarmUp(baselineRates));
    }

    private static Estimate afterWarmUp(List<Double> rates) {
        return Estimate.of(rates.subList(rates.size() / 3, rates.size()));
    }

    private static double rate(List<Callable<?>> calls, ExecutorService threads)
            throws InterruptedException, ExecutionException {
        long start = System.nanoTime();
        List<Future<Long>> counts = calls.stream()
                .map(call -> threads.submit(() -> repeat(call, start + TURN.toNanos())))
                .toList();
        long total = 0;
        for (Future<Long> count : counts) {
            total += count.get();
        }
        return total * 1e9 / (System.nanoTime() - start);
    }

    private static long repeat(Callable<?> call, long untilNanos) throws Exception {
        long count = 0;
        while (System.nanoTime() - untilNanos < 0) {
            call.call();
            count++;
        }
        return count;
    }
}
