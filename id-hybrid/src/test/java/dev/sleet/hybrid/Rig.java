package dev.sleet.hybrid;

import static dev.sleet.core.internal.Timeline.NANOS_PER_MILLI;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.DecodedId;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.runtime.Scheduler;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.WorkerRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;

/**
 * A base for tests of one generator on virtual time, in which every time is in milliseconds. Each ID that is drawn
 * through it is checked to be above the one before.
 */
abstract class Rig {
    static final long SECOND = 1_000;
    static final long MINUTE = 60 * SECOND;
    static final long HOUR = 60 * MINUTE;
    static final long YEAR = 365 * 24 * HOUR;
    static final long SKEW = 10 * SECOND;
    static final long HORIZON = 10 * MINUTE;
    static final Instant START = Instant.parse("2026-03-01T00:00:00Z");

    final VirtualTimeline time = new VirtualTimeline(START, 1);
    final FaultyStore store = new FaultyStore(time);
    final EventLog events = new EventLog();
    HybridIdGenerator ids;
    long last;

    final Backend db = new Backend(store, time, new PausableTimers());
    private boolean paused;

    HybridIdGenerator.Builder builder() {
        return HybridIdGenerator.builder(db).listener(events);
    }

    /** Returns a builder for another process, whose wall clock is its own and whose timers are never paused. */
    HybridIdGenerator.Builder neighbour(long clockOffset) {
        return HybridIdGenerator.builder(new Backend(store, time, time))
                .clock(() -> Instant.ofEpochMilli(now() + clockOffset));
    }

    DecodedId start() {
        return start(builder -> builder);
    }

    /** Starts the generator, lets a millisecond pass, forgets the events so far, and draws the first ID. */
    DecodedId start(UnaryOperator<HybridIdGenerator.Builder> settings) {
        ids = settings.apply(builder()).build();
        pass(1);
        events.clear();
        return next();
    }

    DecodedId next() {
        return accept(ids.nextId());
    }

    List<DecodedId> next(long count) {
        List<DecodedId> drawn = new ArrayList<>();
        for (long id : ids.nextIds(Math.toIntExact(count))) {
            drawn.add(accept(id));
        }
        return drawn;
    }

    /** Draws an ID after each period, and checks that its time is within the allowed skew of the truth. */
    List<DecodedId> drawFor(long duration, long period) {
        List<DecodedId> drawn = new ArrayList<>();
        for (long end = now() + duration; now() < end; ) {
            pass(period);
            DecodedId id = next();
            assertThat(errorOf(id)).as("ID time minus the truth").isBetween(-SKEW, SKEW);
            drawn.add(id);
        }
        return drawn;
    }

    long now() {
        return time.trueMillis();
    }

    void pass(long millis) {
        time.advance(millis * NANOS_PER_MILLI);
    }

    /** Lets time pass with the generator's timer stopped, as in a long garbage collection. */
    void pause(long millis) {
        paused = true;
        pass(millis);
        paused = false;
    }

    void stepWall(long millis) {
        time.stepWallClock(millis);
    }

    long timeTakenBy(Runnable action) {
        long before = now();
        action.run();
        return now() - before;
    }

    static long timeOf(DecodedId id) {
        return id.time().toEpochMilli();
    }

    long errorOf(DecodedId id) {
        return timeOf(id) - now();
    }

    int worker() {
        return ids.status().worker().orElseThrow();
    }

    WorkerRow row(int worker) {
        return store.directly(tables -> tables.lockWorker("default", worker)).orElseThrow();
    }

    void insertWorker(WorkerRow row) {
        store.directly(tables -> tables.insertWorker("default", row));
    }

    /** Returns the first millisecond of the lane that has not been granted. */
    long laneTime() {
        return space().timeOfLaneCounter(store.directly(tables -> tables.counters(CounterTable.ID_SEGMENT)
                .lock("@default")
                .orElseThrow()
                .next()));
    }

    void moveLaneTo(long millis) {
        store.directly(tables -> {
            Counters counters = tables.counters(CounterTable.ID_SEGMENT);
            counters.advance(counters.lock("@default").orElseThrow(), space().laneCounterAt(millis));
            return true;
        });
    }

    IdSpace space() {
        return new IdSpace(ids.layout());
    }

    void assertMode(Mode mode, Cause cause) {
        assertThat(ids.status())
                .extracting(HybridStatus::mode, HybridStatus::cause)
                .containsExactly(mode, cause);
    }

    private DecodedId accept(long id) {
        if (id <= last) {
            throw new AssertionError("id=" + id + " came after " + last);
        }
        last = id;
        return ids.layout().decode(id);
    }

    private final class PausableTimers implements Scheduler {
        @Override
        public Future<?> repeat(long periodNanos, Runnable task) {
            return time.repeat(periodNanos, () -> {
                if (!paused) {
                    task.run();
                }
            });
        }

        @Override
        public void close() {}
    }
}
