package dev.sleet.bench.failover;

/** What a service tells the run, one line each. The fields are separated by tabs, and the first is the kind. */
enum Note {
    /** Consecutive IDs were issued: the source, the round, the first and the last. */
    IDS,
    /** A single call and a batch have both succeeded: the source. */
    SERVED,
    /** The generator gained or lost its lease: whether it has one. */
    LEASE,
    /** A call failed: the source, whether it was a generator that held a lease, and the exception. */
    FAILED,
    /** The library raised an event: its code and its message. */
    EVENT;

    /** Prints the line with one write, so that a kill cannot cut it short. */
    void tell(Object... fields) {
        StringBuilder line = new StringBuilder(name());
        for (Object field : fields) {
            line.append('\t').append(field.toString().replace('\t', ' ').replace('\n', ' '));
        }
        System.out.print(line.append('\n').toString());
    }
}
