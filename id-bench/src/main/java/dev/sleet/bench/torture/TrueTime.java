package dev.sleet.bench.torture;

/**
 * The machine's real clock, as read once by a process that is not under libfaketime, moved on by {@code nanoTime}.
 *
 * @param origin the Unix time, in nanoseconds, at which {@code nanoTime} was 0
 */
record TrueTime(long origin) {
    private static final long NANOS_PER_MILLI = 1_000_000;

    static TrueTime ofThisProcess() {
        return new TrueTime(ClockOrigin.now().unixNanos());
    }

    long millisAt(long nanos) {
        return (origin + nanos) / NANOS_PER_MILLI;
    }
}
