package dev.sleet.segment.internal;

import java.util.concurrent.Future;

/** Timers, on {@code nanoTime}. Their tasks start transactions and never wait for them. */
public interface Scheduler {

    /** Runs the task after each period, until the returned future is cancelled. */
    Future<?> repeat(long periodNanos, Runnable task);

    void close();
}
