package dev.sleet.core;

/**
 * Something that an operator may want to know.
 *
 * @param code what happened; its name never changes, so alerts can match on it
 * @param subject what it happened to: {@code key=NAME}, {@code number=NAME}, {@code worker=ID}, {@code namespace=NAME}
 *     or {@code database}. These forms never change, so a listener can match on them.
 * @param message the figures and the next step, for people; its wording may change
 */
public record IdEvent(Code code, String subject, String message) {
    /** The subject of an event that concerns the database as a whole. */
    public static final String DATABASE = "database";

    /** How urgent an event is. */
    public enum Severity {
        /** Normal operation, or the end of a fault. */
        INFO,
        /** Worth a look in working hours. */
        WARNING,
        /** A fault that someone should put right. */
        ALARM
    }

    /** The kinds of event. Later releases may add more. */
    public enum Code {
        /** The wall clock went back by more than the policy's large threshold. */
        CLOCK_ROLLBACK(Severity.ALARM),
        /** The wall clock agrees with neither the database's clock nor carried time. */
        CLOCK_DISTRUSTED(Severity.ALARM),
        /** At start, the wall clock and the database's clock were more than {@code maxClockSkew} apart. */
        CLOCKS_DISAGREE(Severity.ALARM),
        /** The database's clock agrees with neither the wall clock nor carried time. */
        DATABASE_CLOCK_JUMPED(Severity.ALARM),
        /** The database has lost committed writes, and may have granted them again. */
        LOST_WRITES(Severity.ALARM),
        /** The segment lane is more than {@code leaseHorizon} ahead: a bad clock pushed it. */
        LANE_AHEAD(Severity.ALARM),
        /** The lease could not be renewed in time, and only its reserve is left. */
        RESERVE_REACHED(Severity.ALARM),
        /** The wall clock and the database's clock are more than a second apart. */
        CLOCK_SKEW(Severity.WARNING),
        /** At start, another holder had been seen at a later time than this process's clock shows. */
        BEHIND_LAST_HOLDER(Severity.WARNING),
        /** The layout's time bits run out within a year. */
        LAYOUT_ENDING(Severity.WARNING),
        /** Another process has taken over this one's worker ID. */
        LEASE_LOST(Severity.WARNING),
        /** No worker ID is free to claim. */
        NO_FREE_WORKER(Severity.WARNING),
        /** Requests to the database have begun to fail. */
        DATABASE_FAILING(Severity.WARNING),
        /** A setting of the database server can lose commits in a crash. */
        DATABASE_NOT_DURABLE(Severity.WARNING),
        /** A worker ID was claimed. */
        LEASE_CLAIMED(Severity.INFO),
        /** The generator switched mode. */
        MODE_CHANGED(Severity.INFO),
        /** The wall clock is trusted and has caught up. */
        CLOCK_RECOVERED(Severity.INFO),
        /** Requests to the database succeed again. */
        DATABASE_RECOVERED(Severity.INFO),
        /** Another database server has taken over, or the same one lost writes, and the failover guard has fenced it. */
        DATABASE_CHANGED(Severity.WARNING),
        /** The database server's name keeps changing, so the failover guard lets it grant nothing. */
        DATABASE_KEEPS_CHANGING(Severity.ALARM),
        /** The failover guard cannot tell this database from a copy of it. */
        FAILOVER_UNGUARDED(Severity.WARNING),
        /** A surge took a key past its safe value, so for a while only this process's report covers a failover. */
        KEY_UNCOVERED(Severity.WARNING),
        /** The fleet wants more IDs than the segment lane holds, so its grants are being slowed down. */
        LANE_SATURATED(Severity.WARNING),
        /** A number's counter is close to the end of its width, after which it grows or, if scrambled, fails. */
        NUMBER_WIDTH_ENDING(Severity.WARNING),
        /** The wall clock and the database's leapt forward together, by more than {@code maxClockSkew}. */
        CLOCK_LEAPT(Severity.ALARM),
        /** The server has restarted or gained Leaf's table, and grants pause while processes report what they hold. */
        DATABASE_RESTARTED(Severity.INFO),
        /** This process reported too late after a restart or a fence, and has dropped its buffered values. */
        BUFFERS_DROPPED(Severity.WARNING),
        /** A new key or number starts above its first value, because a recent fence may have lost an earlier one. */
        KEY_STARTED_HIGH(Severity.WARNING);

        private final Severity severity;

        Code(Severity severity) {
            this.severity = severity;
        }

        /** Returns how urgent events of this kind are. */
        public Severity severity() {
            return severity;
        }
    }

    @Override
    public String toString() {
        return code + ": " + message;
    }
}
