package dev.sleet.hybrid;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllocationTest extends Rig {
    private static final com.sun.management.ThreadMXBean THREADS =
            (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();

    @ParameterizedTest
    @CsvSource({"SNOWFLAKE, 0", "SNOWFLAKE, 1", "SEGMENT, 0", "SEGMENT, 1"})
    void nextIdAllocatesNothingWithinAMillisecondOrInANewOne(Mode mode, long millisBetweenCalls) {
        OffsetClock clock = new OffsetClock();
        start(builder -> builder.clock(clock));
        clock.offset = mode == Mode.SEGMENT ? -HOUR : 0;

        // The first round links call sites. Both end before a segment is due, which does allocate.
        bytesAllocatedBy(ids, millisBetweenCalls);

        assertThat(bytesAllocatedBy(ids, millisBetweenCalls)).isZero();
        assertThat(ids.status().mode()).isEqualTo(mode);
    }

    @Test
    void aCallOnAKeyAllocatesNothingEvenIfItLooksTheKeyUp() {
        try (IdDatabase database = IdDatabase.inMemory();
                SegmentAllocator segments =
                        SegmentAllocator.builder(database).minStep(1_000_000).build()) {
            segments.createKey("order", 1);
            IdGenerator byName = () -> segments.generator("order").nextId();
            bytesAllocatedBy(byName, 0);

            assertThat(bytesAllocatedBy(byName, 0)).isZero();
        }
    }

    @Test
    void theMeasureSeesAnAllocation() {
        start();

        assertThat(bytesAllocatedBy(() -> ids.nextIds(100)[0], 0)).isPositive();
    }

    private long bytesAllocatedBy(IdGenerator generator, long millisBetweenCalls) {
        long bytes = 0;
        for (int call = millisBetweenCalls == 0 ? 5_000 : 1_500; call > 0; call--) {
            pass(millisBetweenCalls);
            long before = THREADS.getCurrentThreadAllocatedBytes();
            last = generator.nextId();
            bytes += THREADS.getCurrentThreadAllocatedBytes() - before;
        }
        return bytes;
    }

    /** Like the system's clock, it gives milliseconds without making an {@link Instant}. */
    private final class OffsetClock implements InstantSource {
        long offset;

        @Override
        public long millis() {
            return now() + offset;
        }

        @Override
        public Instant instant() {
            return Instant.ofEpochMilli(millis());
        }
    }
}
