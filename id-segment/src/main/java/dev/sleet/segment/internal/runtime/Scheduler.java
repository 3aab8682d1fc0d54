package dev.sleet.segment.internal.runtime;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** Timers, on {@code nanoTime}. Their tasks start transactions and never wait for them. */
public interface Scheduler {

    /** Runs the task after each period, until the returned future is cancelled. */
    Future<?> repeat(long periodNanos, Runnable task);

    /** Runs the task once after the delay, unless the returned future is cancelled first. */
    default Future<?> once(long delayNanos, Runnable task) {
        CompletableFuture<Boolean> fired = new CompletableFuture<>();
        Future<?> timer = repeat(Math.max(1, delayNanos), () -> {
            if (fired.complete(true)) {
                task.run();
            }
        });
        var unused = fired.whenComplete((done, cancelled) -> timer.cancel(false));
        return fired;
    }

    void close();
}
