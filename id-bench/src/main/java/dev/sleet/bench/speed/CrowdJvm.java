package dev.sleet.bench.speed;

import dev.sleet.bench.Subject;
import dev.sleet.core.IdLayout;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** The child JVM of {@link Crowd}. Many threads draw as fast as they can, and then all but a few stop. */
final class CrowdJvm {
    static final Duration SPIKE = Duration.ofSeconds(5);
    static final Duration AFTERMATH = Duration.ofSeconds(1);
    static final int THREADS_AFTER = 2;

    /** A generator's first burst may run ahead of the clock, so the rate is counted from after it. */
    private static final Duration SETTLING = Duration.ofSeconds(1);

    private final LongSupplier generator;
    private final LongAdder ids = new LongAdder();
    private final LongAdder failedCalls = new LongAdder();

    private CrowdJvm(LongSupplier generator) {
        this.generator = generator;
    }

    /** Takes the subject and the number of threads, and prints one {@link Crowd.Result}. */
    public static void main(String[] args) throws IOException, InterruptedException {
        CrowdJvm crowd = new CrowdJvm(Subject.valueOf(args[0]).snowflake(IdLayout.JS_SAFE));
        System.out.println(crowd.run(Integer.parseInt(args[1])).toLine());
    }

    private Crowd.Result run(int threads) throws InterruptedException {
        List<Caller> callers = Stream.generate(Caller::new).limit(threads).toList();
        callers.forEach(Thread::start);
        Thread.sleep(SETTLING.toMillis());
        List<Long> before = callers.stream().map(caller -> caller.calls).toList();
        long inSpike = idsPerSecondOver(SPIKE);
        long fewest = Long.MAX_VALUE;
        for (int i = 0; i < threads; i++) {
            fewest = Math.min(fewest, callers.get(i).calls - before.get(i));
        }

        callers.stream().skip(THREADS_AFTER).forEach(caller -> caller.stopped = true);
        long afterSpike = idsPerSecondOver(AFTERMATH);
        callers.forEach(caller -> caller.stopped = true);
        long longestNanos = 0;
        for (Caller caller : callers) {
            caller.join();
            longestNanos = Math.max(longestNanos, caller.longestNanos);
        }
        return new Crowd.Result(inSpike, afterSpike, failedCalls.sum(), fewest, longestNanos / 1_000_000);
    }

    private long idsPerSecondOver(Duration span) throws InterruptedException {
        long startNanos = System.nanoTime();
        long before = ids.sum();
        Thread.sleep(span.toMillis());
        return Math.round((ids.sum() - before) * 1e9 / (System.nanoTime() - startNanos));
    }

    private final class Caller extends Thread {
        volatile boolean stopped;
        volatile long calls;
        long longestNanos;

        @Override
        public void run() {
            for (long served = 0; !stopped; calls = served) {
                long startNanos = System.nanoTime();
                try {
                    var unused = generator.getAsLong();
                    ids.increment();
                    served++;
                } catch (RuntimeException refused) {
                    failedCalls.increment();
                }
                longestNanos = Math.max(longestNanos, System.nanoTime() - startNanos);
            }
        }
    }
}
