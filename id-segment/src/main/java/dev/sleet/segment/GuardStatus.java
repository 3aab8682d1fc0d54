package dev.sleet.segment;

/**
 * The failover guard, as this process last saw it.
 *
 * @param state whether a failover would be noticed and covered
 * @param generation how many times the guard has fenced since the database was created
 * @param uncoveredKeys how many of the keys that this process draws on could repeat a value if a failover lost writes now
 */
public record GuardStatus(State state, long generation, int uncoveredKeys) {
    /** The status of a database on which no generator or allocator has started yet. */
    public static final GuardStatus NOT_CHECKED = new GuardStatus(State.NOT_CHECKED, 0, 0);

    /** The states of the guard. Later releases may add more. */
    public enum State {
        /** Nothing has read the guard's row yet. An allocator on {@code leaf_alloc} never does. */
        NOT_CHECKED,
        /** A change of server is noticed before the new server grants anything. */
        ACTIVE,
        /** The guard has been switched off for this database. */
        SWITCHED_OFF,
        /** The server changed three times in ten minutes, so the guard has stopped fencing until it settles. */
        SUSPENDED,
        /** Migration V2 has not run, or the account lacks a privilege on its tables. */
        UNAVAILABLE
    }
}
