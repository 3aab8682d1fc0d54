package dev.sleet.cli.command;

import dev.sleet.segment.internal.runtime.Backend;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.CounterTable;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.Overrides;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;

/** How long the database takes over a transaction like a grant. */
record Latency(Duration median, Duration slowest) {
    static final int SAMPLES = 9;

    static Latency measure(Backend backend, String key) {
        // The first one pays for loading classes, which says nothing of the database.
        backend.transactions().call(Store.Queue.KEYS, tables -> writeAndPutBack(tables, key));
        long[] nanos = new long[SAMPLES];
        for (int i = 0; i < SAMPLES; i++) {
            long began = System.nanoTime();
            backend.transactions().call(Store.Queue.KEYS, tables -> writeAndPutBack(tables, key));
            nanos[i] = System.nanoTime() - began;
        }
        Arrays.sort(nanos);
        return new Latency(Duration.ofNanos(nanos[SAMPLES / 2]), Duration.ofNanos(nanos[SAMPLES - 1]));
    }

    /** A commit that wrote nothing would skip the flush to disk, which is most of a grant's time. */
    private static CounterRow writeAndPutBack(Tables tables, String key) {
        Counters counters = tables.counters(CounterTable.ID_SEGMENT);
        CounterRow row = counters.lock(key).orElseThrow(() -> Keys.unknown(key));
        Overrides set = row.overrides();
        double other = Objects.equals(set.prefetchAt(), 0.5) ? 0.25 : 0.5;
        counters.override(
                row, new Overrides(set.minStep(), set.maxStep(), other, set.segmentLifetime(), set.maxValue()));
        counters.override(row, set);
        return row;
    }
}
