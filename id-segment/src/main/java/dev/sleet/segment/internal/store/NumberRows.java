package dev.sleet.segment.internal.store;

import java.util.List;

/** The rows of {@code id_number}, which are only ever added to. */
public interface NumberRows {
    /** Returns the rows of these keys, unlocked, with each key's oldest first. */
    List<NumberRow> read(List<String> keys);

    /** Inserts the row unless one has its key and ordinal, and returns whether it did. */
    boolean insert(NumberRow row);
}
