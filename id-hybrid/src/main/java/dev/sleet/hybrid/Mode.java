package dev.sleet.hybrid;

/** Where a hybrid generator's IDs come from. They are unique and rising in every mode, and across every switch. */
public enum Mode {
    /** From the process's own lease, at the wall clock or counting on from the last ID. */
    SNOWFLAKE,
    /** From the segment lane, in ranges that the database grants. */
    SEGMENT,
    /** From the process's own lease, because segments are wanted but none that fits is in memory. */
    COASTING
}
