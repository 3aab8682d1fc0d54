package dev.sleet.bench.fleet;

import dev.sleet.core.IdException;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.IdLayout;
import dev.sleet.hybrid.Mode;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** One generator of the fleet, and every ID that it has issued. One thread draws, and any may watch. */
final class Member {
    private final IdGenerator generator;
    private final Supplier<Mode> mode;
    private final boolean leased;
    private final LongStream.Builder ids = LongStream.builder();
    private volatile long last;
    private long outOfOrder;
    private long failedCalls;
    private String firstFailure = "";
    private long longestCallNanos;

    Member(IdGenerator generator, Supplier<Mode> mode, boolean leased) {
        this.generator = generator;
        this.mode = mode;
        this.leased = leased;
    }

    /** Makes one call: of {@code nextId} if the count is 1. */
    void draw(int count) {
        long began = System.nanoTime();
        try {
            for (long id : count == 1 ? new long[] {generator.nextId()} : generator.nextIds(count)) {
                outOfOrder += id <= last ? 1 : 0;
                ids.add(id);
                last = id;
            }
        } catch (IdException e) {
            if (failedCalls++ == 0) {
                firstFailure = e.toString();
            }
        }
        longestCallNanos = Math.max(longestCallNanos, System.nanoTime() - began);
    }

    boolean isLeased() {
        return leased;
    }

    /** Returns whether the status and the newest ID both show this mode. */
    boolean isIn(Mode expected) {
        return last > 0
                && IdLayout.DEFAULT.decode(last).fromSegment() == (expected == Mode.SEGMENT)
                && mode.get() == expected;
    }

    boolean hasFallenBack() {
        return mode.get() != Mode.SNOWFLAKE;
    }

    /** Returns the outcome. Drawing must have ended, and this can be called once. */
    Tally.Part finish() {
        return new Tally.Part(ids.build(), outOfOrder, failedCalls, firstFailure, longestCallNanos);
    }
}
