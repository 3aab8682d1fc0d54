package dev.sleet.bench.rollback;

import dev.sleet.bench.Subject;
import dev.sleet.core.IdLayout;
import java.util.function.LongSupplier;
import org.HdrHistogram.Histogram;

/**
 * Calls a generator on a fixed schedule. A call that falls due behind a stalled one is made late and charged for its
 * wait, so a generator cannot look better by holding up its load.
 */
final class SteadyLoad {
    private static final long NANOS_BETWEEN_CALLS = 1_000_000_000 / Scenario.CALLS_PER_SECOND;
    private static final long FAILED = -1;

    private final LongSupplier nanoTime;
    private final long[] ids;
    private final long[] latencies;
    private final long[] durations;

    SteadyLoad(long millis, LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        this.ids = new long[callsIn(millis)];
        this.latencies = new long[ids.length];
        this.durations = new long[ids.length];
    }

    void run(LongSupplier generator) {
        long start = nanoTime.getAsLong();
        for (int i = 0; i < ids.length; i++) {
            call(generator, i, start + i * NANOS_BETWEEN_CALLS);
        }
    }

    private void call(LongSupplier generator, int index, long due) {
        long began;
        // A sleep would add its late wake-up to every call.
        while ((began = nanoTime.getAsLong()) - due < 0) {
            Thread.onSpinWait();
        }
        try {
            ids[index] = generator.getAsLong();
        } catch (RuntimeException refused) {
            ids[index] = FAILED;
        }
        long ended = nanoTime.getAsLong();
        latencies[index] = ended - due;
        durations[index] = ended - began;
    }

    Span summarize(Subject subject, Scenario scenario, long fromMillis, long toMillis) {
        Histogram histogram = new Histogram(3);
        long failed = 0;
        long notRising = 0;
        long fromSegments = 0;
        long longest = 0;
        long highest = FAILED;
        for (int i = 0; i < callsIn(toMillis); i++) {
            long id = ids[i];
            if (i >= callsIn(fromMillis)) {
                histogram.recordValue(latencies[i]);
                longest = Math.max(longest, durations[i]);
                if (id == FAILED) {
                    failed++;
                } else {
                    notRising += id <= highest ? 1 : 0;
                    fromSegments += subject == Subject.SLEET
                                    && IdLayout.DEFAULT.decode(id).fromSegment()
                            ? 1
                            : 0;
                }
            }
            highest = Math.max(highest, id);
        }
        return new Span(
                subject,
                scenario,
                fromMillis,
                toMillis,
                histogram.getTotalCount(),
                failed,
                notRising,
                fromSegments,
                histogram.getValueAtPercentile(50),
                histogram.getValueAtPercentile(99.99),
                histogram.getMaxValue(),
                longest);
    }

    private static int callsIn(long millis) {
        return Math.toIntExact(millis * Scenario.CALLS_PER_SECOND / 1_000);
    }
}
