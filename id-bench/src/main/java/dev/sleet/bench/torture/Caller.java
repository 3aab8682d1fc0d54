package dev.sleet.bench.torture;

import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/** One thread's load. The threads of a source wake on the same tick, so that their calls overlap. */
final class Caller implements Runnable {
    private static final long IDLE = Long.MAX_VALUE;
    private static final int MOST_SINGLE_CALLS = 8;

    /** Now and then a batch is this many times the usual size, and fills several milliseconds or segments. */
    private static final int RARE_BATCH_FACTOR = 40;

    private final Source source;
    private final Witness witness;
    private final Journal journal;
    private final SplittableRandom random;
    private volatile boolean running = true;
    private volatile long callingSince = IDLE;

    Caller(Source source, Witness witness, Journal journal, SplittableRandom random) {
        this.source = source;
        this.witness = witness;
        this.journal = journal;
        this.random = random;
    }

    @Override
    public void run() {
        while (running) {
            LockSupport.parkNanos(source.tickNanos - Math.floorMod(System.nanoTime(), source.tickNanos));
            if (random.nextBoolean()) {
                for (int calls = 1 + random.nextInt(MOST_SINGLE_CALLS); calls > 0; calls--) {
                    callingSince = System.nanoTime();
                    witness.nextId(journal);
                }
            } else {
                int factor = random.nextInt(1_000) == 0 ? RARE_BATCH_FACTOR : 1;
                callingSince = System.nanoTime();
                witness.nextIds(journal, 1 + random.nextInt(factor * source.usualBatch));
            }
            callingSince = IDLE;
        }
    }

    /** Returns the call that is under way, up to now; or an empty span. */
    Span callSoFar() {
        long now = System.nanoTime();
        return new Span(Math.min(callingSince, now), now);
    }

    void finish() {
        running = false;
    }
}
