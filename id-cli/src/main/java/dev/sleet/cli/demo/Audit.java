package dev.sleet.cli.demo;

import dev.sleet.admin.Figures;
import dev.sleet.core.DecodedId;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.IdLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;

/** Checks every call to a generator against Sleet's promises. It takes nothing on the generator's word. */
final class Audit {
    private static final Duration MAX_CLOCK_SKEW = Duration.ofSeconds(10);

    /** The call timeout is a second. The rest is for a machine so busy that the calling thread does not run. */
    private static final Duration LONGEST_CALL = Duration.ofSeconds(5);

    private final IdGenerator generator;
    private final IdLayout layout;
    private final Queue<LongStream.Builder> drawn = new ConcurrentLinkedQueue<>();

    @SuppressWarnings("ThreadLocalUsage") // Each audit needs lists of its own.
    private final ThreadLocal<LongStream.Builder> own = ThreadLocal.withInitial(this::newList);

    private final AtomicLong highestReturned = new AtomicLong();
    private final AtomicLong longestNanos = new AtomicLong();
    private final LongAdder fromSegments = new LongAdder();
    private final LongAdder outOfOrder = new LongAdder();
    private final LongAdder offTime = new LongAdder();
    private final LongAdder failed = new LongAdder();

    /** What was counted. */
    record Counts(
            long ids,
            long fromSegments,
            long duplicates,
            long outOfOrder,
            long offTime,
            long failedCalls,
            Duration longestCall) {

        List<String> brokenPromises() {
            List<String> broken = new ArrayList<>();
            if (duplicates > 0) {
                broken.add("IDs were repeated");
            }
            if (outOfOrder > 0) {
                broken.add("IDs did not rise");
            }
            if (offTime > 0) {
                broken.add("IDs were not true to time");
            }
            if (failedCalls > 0) {
                broken.add("calls failed");
            }
            if (longestCall.compareTo(LONGEST_CALL) > 0) {
                broken.add("a call took over " + Figures.duration(LONGEST_CALL));
            }
            return broken;
        }
    }

    Audit(IdGenerator generator, IdLayout layout) {
        this.generator = generator;
        this.layout = layout;
    }

    /** Makes one call, on any thread, and returns its ID unless it failed. */
    OptionalLong draw() {
        long mustExceed = highestReturned.get();
        long earliest = System.currentTimeMillis() - MAX_CLOCK_SKEW.toMillis();
        long began = System.nanoTime();
        long id;
        DecodedId parts;
        try {
            id = generator.nextId();
            parts = layout.decode(id);
        } catch (RuntimeException e) {
            failed.increment();
            return OptionalLong.empty();
        } finally {
            longestNanos.accumulateAndGet(System.nanoTime() - began, Math::max);
        }
        highestReturned.accumulateAndGet(id, Math::max);
        own.get().add(id);
        long time = parts.time().toEpochMilli();
        fromSegments.add(parts.fromSegment() ? 1 : 0);
        outOfOrder.add(id <= mustExceed ? 1 : 0);
        offTime.add(time < earliest || time > System.currentTimeMillis() + MAX_CLOCK_SKEW.toMillis() ? 1 : 0);
        return OptionalLong.of(id);
    }

    /** Counts, once, after all the threads that drew have ended. */
    Counts finish() {
        long[] ids =
                drawn.stream().flatMapToLong(LongStream.Builder::build).sorted().toArray();
        long duplicates = 0;
        for (int i = 1; i < ids.length; i++) {
            duplicates += ids[i] == ids[i - 1] ? 1 : 0;
        }
        return new Counts(
                ids.length,
                fromSegments.sum(),
                duplicates,
                outOfOrder.sum(),
                offTime.sum(),
                failed.sum(),
                Duration.ofNanos(longestNanos.get()));
    }

    private LongStream.Builder newList() {
        LongStream.Builder list = LongStream.builder();
        drawn.add(list);
        return list;
    }
}
