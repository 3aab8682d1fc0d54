package dev.sleet.segment.internal.keys;

/** Evenly spaced IDs that one call has won from one segment. */
record Run(long first, int length, int stride) implements Claim.Outcome {

    /** Writes the IDs into the array from {@code index} on, and returns the index after the last. */
    int copyTo(long[] ids, int index) {
        long id = first;
        for (int i = index; i < index + length; i++) {
            ids[i] = id;
            id += stride;
        }
        return index + length;
    }
}
