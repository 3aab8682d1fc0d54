package dev.sleet.bench.torture;

/**
 * Consecutive IDs that one thread drew.
 *
 * @param floor the highest ID that any thread had been given by this generator when the run's first call began
 * @param batched whether the IDs came from {@code nextIds}, and not {@code nextId}
 * @param lastBegan when the run's last call began
 * @param firstEnded when its first call returned
 */
record Run(long first, int count, long floor, boolean batched, long lastBegan, long firstEnded) {
    long last() {
        return first + count - 1;
    }
}
