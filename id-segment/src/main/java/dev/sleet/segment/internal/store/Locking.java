package dev.sleet.segment.internal.store;

/** What a locking read does about a row that another transaction holds. */
public enum Locking {
    WAIT,
    /** Leaves the row out of the result. A server that cannot do so waits instead. */
    SKIP
}
