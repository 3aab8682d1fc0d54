package dev.sleet.segment.simulation;

/** The failover guard's rules. The simulation can switch one off, by falsifying what the ledger reads or writes. */
enum Rule {
    /** Off: every pause is over as soon as it is written. */
    SURVIVORS_REPORT_FIRST,
    /** Off: after three fences, the server's name seems never to change again. */
    ALWAYS_FENCE,
    /** Off: every fence seems to have lost no time. */
    ALLOWANCE_FOLLOWS_LOST_TIME,
    /** Off: every fence seems to be too old to have lost a counter's whole record. */
    NEW_COUNTERS_START_HIGH,
    /** Off: the name has only the server's UUID, which a disk copy and a restored dump share. */
    A_COPY_HAS_ANOTHER_NAME
}
