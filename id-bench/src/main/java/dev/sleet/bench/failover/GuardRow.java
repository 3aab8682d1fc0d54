package dev.sleet.bench.failover;

import dev.sleet.testkit.TestDatabase;

/** The failover guard's one row, whose generation starts at 0 and rises with each fence. */
final class GuardRow {
    private GuardRow() {}

    static void switchOff(TestDatabase database) {
        database.execute("UPDATE id_guard SET enabled = 0");
    }

    /** Records a breach unless the guard has fenced exactly this often. Too many fences would soon suspend it. */
    static void requireFences(int expected, TestDatabase database, Findings findings) {
        long generation = database.queryLong("SELECT generation FROM id_guard WHERE server_identity IS NOT NULL");
        if (generation != expected) {
            findings.breach("the guard has fenced " + generation + " times, in place of " + expected);
        }
    }
}
