package dev.sleet.segment.internal.store;

import dev.sleet.core.internal.Region;
import dev.sleet.segment.GuardStatus;
import org.jspecify.annotations.Nullable;

/**
 * The guard's row, beside the server and the clock that the transaction really found.
 *
 * @param row the row; {@link GuardRow#NEW} if it cannot be read
 * @param nowMillis the database's clock; 0 if the row cannot be read
 */
public record GuardReading(Access access, GuardRow row, ServerName name, long nowMillis) {
    /** The advice for an account whose access is not {@link Access#FULL}. */
    public static final String NEEDED_GRANTS = "Grant this account SELECT and UPDATE on id_guard; SELECT, INSERT and"
            + " UPDATE on id_ceiling; and UPDATE (held_until) on id_namespace.";

    /** What the account can do with the tables of migration V2. */
    public enum Access {
        FULL,
        READ_ONLY,
        NO_PRIVILEGE,
        NO_TABLES;

        public boolean canRead() {
            return this == FULL || this == READ_ONLY;
        }
    }

    public static GuardReading unreadable(Access access) {
        return new GuardReading(access, GuardRow.NEW, ServerName.UNKNOWN, 0);
    }

    /** Returns whether ceilings are kept and changes of server are looked for. */
    public boolean isOn() {
        return access == Access.FULL && row.settings().enabled();
    }

    public GuardStatus.State state() {
        if (!row.settings().enabled()) {
            return GuardStatus.State.SWITCHED_OFF;
        }
        if (access != Access.FULL) {
            return GuardStatus.State.UNAVAILABLE;
        }
        return row.keepsChanging(nowMillis) ? GuardStatus.State.SUSPENDED : GuardStatus.State.ACTIVE;
    }

    /** Returns null for a database that has no identity, such as SQLite. */
    public @Nullable String server() {
        return name.identity();
    }

    public long generation() {
        return row.generation();
    }

    public Region region() {
        return row.settings().region();
    }

    public GuardReading with(GuardRow written) {
        return new GuardReading(access, written, name, nowMillis);
    }
}
