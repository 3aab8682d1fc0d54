package dev.sleet.cli.command;

import dev.sleet.segment.IdDatabase;
import java.util.function.Supplier;

/** Closes a database when SIGINT, SIGTERM or SIGHUP ends the process, so that its generators release their leases. */
public final class ShutdownHook implements AutoCloseable {
    private final Thread hook;

    public ShutdownHook(IdDatabase database) {
        this.hook = new Thread(() -> closeWhenFree(database), "sleet-shutdown");
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Runs work that a signal has to wait for. A claim that was cut short would leave a lease that nobody releases. */
    public synchronized <T> T runToEnd(Supplier<T> work) {
        return work.get();
    }

    private synchronized void closeWhenFree(IdDatabase database) {
        database.close();
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // A signal has arrived, and the hook is doing its work.
        }
    }
}
