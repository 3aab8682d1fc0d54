package dev.sleet.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.internal.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.logging.Logger;
import java.util.random.RandomGenerator;

/** Time for one thread, which passes only when the test says so or the generator sleeps. */
final class TestTime implements Timeline {
    static final Instant START = Instant.parse("2026-03-04T05:06:07Z");

    /** Held, as a logger that nothing refers to forgets its settings. */
    static final Logger LOG = Logger.getLogger("dev.sleet");

    static {
        LOG.setUseParentHandlers(false);
    }

    final List<IdEvent> events = new ArrayList<>();
    private final Random random = new Random(1);
    private final PriorityQueue<Timer> timers = new PriorityQueue<>(Comparator.comparingLong(Timer::dueAtNanos));
    private long wallNanosAtStart;
    private long nanos;
    private long slept;
    private boolean maySleep = true;
    private Runnable afterSleep = () -> {};

    /** Returns a builder on this time, whose events are recorded. */
    SnowflakeIdGenerator.Builder builder() {
        return new SnowflakeIdGenerator.Builder(this).workerId(7).listener(events::add);
    }

    List<IdEvent.Code> codes() {
        return events.stream().map(IdEvent::code).toList();
    }

    void pass(long millis) {
        long end = nanos + millis * NANOS_PER_MILLI;
        while (!timers.isEmpty() && timers.element().dueAtNanos() <= end) {
            Timer due = timers.remove();
            nanos = Math.max(nanos, due.dueAtNanos());
            due.task().run();
        }
        nanos = end;
    }

    /** Lets time pass with no timer running, as in a long garbage collection. */
    void pause(long millis) {
        nanos += millis * NANOS_PER_MILLI;
    }

    @Override
    public void runAfter(long delayNanos, Runnable task) {
        timers.add(new Timer(nanos + delayNanos, task));
    }

    private record Timer(long dueAtNanos, Runnable task) {}

    void stepWallClock(long millis) {
        wallNanosAtStart += millis * NANOS_PER_MILLI;
    }

    void afterEachSleep(Runnable action) {
        afterSleep = action;
    }

    /** Repeats a call until it would have to sleep. */
    void repeatUntilItWaits(Runnable call) {
        maySleep = false;
        try {
            while (true) {
                call.run();
            }
        } catch (CancellationException wouldSleep) {
            maySleep = true;
        }
    }

    Duration slept() {
        return Duration.ofNanos(slept);
    }

    @Override
    public InstantSource wallClock() {
        return () -> START.plusNanos(wallNanosAtStart + nanos);
    }

    @Override
    public long nanoTime() {
        return nanos;
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    @Override
    public void sleep(long duration) {
        if (!maySleep) {
            throw new CancellationException();
        }
        nanos += duration;
        slept += duration;
        assertThat(slept).as("nanoseconds slept").isLessThan(60_000 * NANOS_PER_MILLI);
        afterSleep.run();
    }

    @Override
    public void await(Future<?> future, long duration) {
        throw new AssertionError("A fixed worker has nothing to wait for");
    }
}
