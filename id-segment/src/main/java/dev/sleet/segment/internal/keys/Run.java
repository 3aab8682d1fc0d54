package dev.sleet.segment.internal.keys;

/** Consecutive IDs that one call has claimed. */
record Run(long first, int length) {
    static final Run NONE = new Run(0, 0);

    boolean isNone() {
        return first == 0;
    }
}
