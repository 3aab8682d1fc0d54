package dev.sleet.bench.failover;

/** What a run tells a service, as one line of its input. The end of the input tells it to close. */
enum Order {
    SURGE,
    CALM,
    /** Followed by a source and a round. */
    DRAW
}
