package dev.sleet.segment.internal.store;

import dev.sleet.core.internal.Region;
import dev.sleet.segment.GuardStatus;
import java.time.Duration;

/**
 * The guard's two rows, beside the server and the clock that the transaction really found.
 *
 * @param nowMillis the database's clock
 */
public record GuardReading(GuardRow row, ServerRow server, ServerName name, long nowMillis) {
    /** Stands in for the guard of a database that has only Leaf's table. */
    public static final GuardReading NONE = new GuardReading(
            GuardRow.NEW.with(new GuardRow.Settings(false, Duration.ZERO, Region.WHOLE)),
            ServerRow.NEW,
            ServerName.UNKNOWN,
            0);

    /** Returns whether ceilings are kept and changes of server are looked for. */
    public boolean isOn() {
        return row.settings().enabled();
    }

    public boolean isPaused() {
        return isOn() && server.isPaused();
    }

    public GuardStatus.State state() {
        if (!isOn()) {
            return GuardStatus.State.SWITCHED_OFF;
        }
        if (isPaused()) {
            return server.keepsChanging() ? GuardStatus.State.SUSPENDED : GuardStatus.State.PAUSED;
        }
        return name.parts().isEmpty() ? GuardStatus.State.UNAVAILABLE : GuardStatus.State.ACTIVE;
    }

    public long generation() {
        return row.generation();
    }

    public long maxLostMillis() {
        return row.settings().maxLostTime().toMillis();
    }

    public Region region() {
        return row.settings().region();
    }

    public GuardReading with(GuardRow newRow, ServerRow newServer) {
        return new GuardReading(newRow, newServer, name, nowMillis);
    }
}
