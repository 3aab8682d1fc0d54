package dev.sleet.hybrid;

/** Why a hybrid generator is in its {@link Mode}. Later releases may add more. */
public enum Cause {
    /** Nothing is wrong. */
    NONE,
    /** The wall clock went back, and has not caught up. */
    CLOCK_ROLLBACK,
    /** The wall clock agrees with neither the database's clock nor carried time, and has to be put right. */
    CLOCK_DISTRUSTED,
    /** The lease has not been renewed, and only its reserve is left. */
    LEASE_ENDING,
    /** The process holds no worker ID, and keeps trying to claim one. */
    NO_LEASE,
    /** The generator was built to take no lease. */
    SEGMENTS_ONLY,
    /**
     * The process holds no worker ID, because all claims are on hold after a failover or {@code sleet advance}. It claims
     * one when the hold ends.
     */
    CLAIMS_HELD,
    /** The generator or its database has been closed, and issues nothing. */
    CLOSED
}
