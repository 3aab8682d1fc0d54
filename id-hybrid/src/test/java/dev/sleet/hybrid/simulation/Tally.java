package dev.sleet.hybrid.simulation;

import java.util.EnumMap;
import java.util.Map;

/** What runs have exercised, so that a simulation which has gone soft fails instead of passing. */
final class Tally {
    enum Kind {
        LEASE_IDS,
        LANE_IDS,
        KEY_IDS,
        TIMES_CHECKED,
        ALLOWED_FAILURES,
        CLOCK_STEPS,
        OUTAGES,
        STORMS,
        PAUSES,
        STALLED_CALLS,
        CRASHES,
        CLEAN_STOPS,
        LEASES_LOST,
        SWITCHES,
        FAILOVERS,
        LOSSY_FAILOVERS
    }

    private final long[] counts = new long[Kind.values().length];

    @SuppressWarnings("EnumOrdinal") // Counted for every ID.
    void count(Kind kind) {
        counts[kind.ordinal()]++;
    }

    Map<Kind, Long> totals() {
        Map<Kind, Long> totals = new EnumMap<>(Kind.class);
        int i = 0;
        for (Kind kind : Kind.values()) {
            totals.put(kind, counts[i++]);
        }
        return totals;
    }
}
