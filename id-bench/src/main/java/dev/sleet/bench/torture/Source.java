package dev.sleet.bench.torture;

import java.nio.file.Path;
import java.util.Locale;

/** The generators of every node, and the load on each. A source's IDs must be unique among all nodes. */
enum Source {
    /** The tick is short enough for a rollback of 3 ms to land before the last ID. */
    HYBRID(3, 2, 900),
    ORDER(2, 5, 400),
    TICKET(2, 20, 20);

    final int threads;
    final long tickNanos;
    final int usualBatch;

    Source(int threads, int tickMillis, int usualBatch) {
        this.threads = threads;
        this.tickNanos = tickMillis * 1_000_000L;
        this.usualBatch = usualBatch;
    }

    boolean isKey() {
        return this != HYBRID;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    Path journal(Path directory, int thread) {
        return directory.resolve(label() + "-" + thread + ".runs");
    }
}
