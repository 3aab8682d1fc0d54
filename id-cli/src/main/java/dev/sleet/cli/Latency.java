package dev.sleet.cli;

import dev.sleet.segment.internal.Backend;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.Overrides;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;

/** How long the database takes over a transaction like a grant. */
record Latency(Duration median, Duration slowest) {
    static final int SAMPLES = 9;

    static Latency measure(Backend backend, String key) {
        // The first one pays for loading classes, which says nothing of the database.
        Keys.withLocked(backend, key, Latency::writeAndPutBack);
        long[] nanos = new long[SAMPLES];
        for (int i = 0; i < SAMPLES; i++) {
            long began = System.nanoTime();
            Keys.withLocked(backend, key, Latency::writeAndPutBack);
            nanos[i] = System.nanoTime() - began;
        }
        Arrays.sort(nanos);
        return new Latency(Duration.ofNanos(nanos[SAMPLES / 2]), Duration.ofNanos(nanos[SAMPLES - 1]));
    }

    /** A commit that wrote nothing would skip the flush to disk, which is most of a grant's time. */
    private static CounterRow writeAndPutBack(Counters counters, CounterRow row) {
        Overrides set = row.overrides();
        double other = Objects.equals(set.prefetchAt(), 0.5) ? 0.25 : 0.5;
        counters.override(
                row, new Overrides(set.minStep(), set.maxStep(), other, set.segmentLifetime(), set.maxValue()));
        counters.override(row, set);
        return row;
    }
}
