package dev.sleet.bench.torture;

import java.util.ArrayList;
import java.util.List;

/** The least that a run must have been through before its verdict means anything. */
record Goal(long ids, int faults) {
    static final Goal FULL = new Goal(200_000_000, 100);
    static final Goal QUICK = new Goal(5_000_000, Kind.values().length);

    /** Returns the number of faults after which a run that is still short ends, and fails. It is several times the need. */
    long giveUpAfter() {
        return faults + ids / 500_000 + 4L * Kind.values().length;
    }

    /** Returns what is still missing. */
    List<String> shortfalls(History history, long drawn) {
        List<String> missing = new ArrayList<>();
        if (drawn < ids) {
            missing.add("only " + drawn + " of " + ids + " IDs were drawn");
        }
        if (history.faults().size() < faults) {
            missing.add("only " + history.faults().size() + " of " + faults + " faults were injected");
        }
        for (Kind kind : Kind.values()) {
            if (history.count(kind) == 0) {
                missing.add("no fault was of the kind " + kind);
            }
        }
        for (Kind kind : List.of(Kind.NODE_KILLED, Kind.NODE_STOPPED)) {
            if (history.takeovers(kind) == 0) {
                missing.add("no worker ID was taken over after " + kind);
            }
        }
        return missing;
    }
}
