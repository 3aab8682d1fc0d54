package dev.sleet.segment;

/**
 * The failover guard, as this process last saw it.
 *
 * @param state whether a failover would be noticed and covered
 * @param generation how many times the guard has fenced since the database was created
 * @param uncoveredKeys how many of the keys that this process draws on are past what a failover is sure to
 *     allow for, so that only this process's report would cover them
 */
public record GuardStatus(State state, long generation, int uncoveredKeys) {
    /** The states of the guard. Later releases may add more. */
    public enum State {
        /** Nothing has read the guard's rows yet. */
        NOT_CHECKED,
        /** A restart or a change of server is noticed before the database grants anything. */
        ACTIVE,
        /** The guard has been switched off for this database. */
        SWITCHED_OFF,
        /** The server keeps changing, so the pause goes on. Grants are suspended until that stops. */
        SUSPENDED,
        /** The guard cannot see: no part of the server's name can be read, or the database has only Leaf's table. */
        UNAVAILABLE,
        /** The server has just restarted or changed. Nothing is granted for about 5 s, while processes report. */
        PAUSED
    }
}
