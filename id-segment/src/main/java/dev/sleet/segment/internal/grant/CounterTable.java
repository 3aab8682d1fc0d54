package dev.sleet.segment.internal.grant;

import java.util.Locale;

/** The tables that can hold counters. */
public enum CounterTable {
    ID_SEGMENT,
    LEAF_ALLOC;

    public String tableName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
