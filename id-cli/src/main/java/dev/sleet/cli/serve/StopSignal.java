package dev.sleet.cli.serve;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Lets a command that runs until it is stopped end in good order. On SIGTERM or SIGINT it wakes the command, and holds
 * the JVM's exit back until it is closed. So open it first, and it is closed last.
 */
public final class StopSignal implements AutoCloseable {
    private final CountDownLatch signalled = new CountDownLatch(1);
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread hook = new Thread(this::holdExit, "sleet-stop");

    public StopSignal() {
        Runtime.getRuntime().addShutdownHook(hook);
    }

    public void await() throws InterruptedException {
        signalled.await();
    }

    /** Waits for the signal up to this long, and returns whether it has come. */
    public boolean await(Duration time) throws InterruptedException {
        return signalled.await(time.toNanos(), TimeUnit.NANOSECONDS);
    }

    private void holdExit() {
        signalled.countDown();
        try {
            closed.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        closed.countDown();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The signal has come, and the hook is about to end.
        }
    }
}
