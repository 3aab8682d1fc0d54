package dev.sleet.bench.failover;

import dev.sleet.testkit.TestDatabase;

/** The failover guard's one row, whose generation starts at 0 and rises with each fence. */
final class GuardRow {
    private GuardRow() {}

    static void switchOff(TestDatabase database) {
        database.execute("UPDATE id_guard SET enabled = 0");
    }

    static long generation(TestDatabase database) {
        return database.queryLong("SELECT generation FROM id_guard");
    }

    /** Records a breach unless the guard has been in use, and has never fenced. */
    static void requireNoFence(TestDatabase database, Findings findings) {
        long generation = database.queryLong("SELECT generation FROM id_guard WHERE server_identity IS NOT NULL");
        if (generation != 0) {
            findings.breach("the guard has fenced " + generation + " times, though nothing was lost");
        }
    }
}
