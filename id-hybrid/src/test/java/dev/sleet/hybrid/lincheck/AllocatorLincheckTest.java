package dev.sleet.hybrid.lincheck;

import dev.sleet.core.IdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.ManualTime;
import dev.sleet.segment.SegmentAllocator;
import java.time.Instant;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Validate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.parallel.Isolated;

@EnabledIfSystemProperty(named = History.INTERLEAVINGS, matches = ".+", disabledReason = "takes minutes; CI runs it")
@Isolated("Lincheck instruments classes throughout the JVM")
class AllocatorLincheckTest {

    @Test
    void callsAndBatchesStayUniqueAndRisingAgainstSwapsEvictionsAndClose() {
        new Races(Key.class)
                .add("nextId nextId", "nextId nextId", "nextIds")
                .add("nextId", "nextId nextId", "evict nextIds")
                .add("nextId", "nextId nextIds", "close")
                .check();
    }

    /** Two handles on one key, with segments of three, and room for one key in memory. */
    public static final class Key {
        private final History history = new History();
        private final SegmentAllocator segments = SegmentAllocator.builder(
                        IdDatabase.inMemory(ManualTime.startingAt(Instant.parse("2026-01-01T00:00:00Z"))))
                .minStep(3)
                .maxStep(3)
                .maxKeys(1)
                .autoCreateKeys(true)
                .build();
        private final IdGenerator one = segments.generator("order");
        private final IdGenerator other = segments.generator("order");

        @Operation
        public void nextId() {
            history.call(() -> new long[] {one.nextId()});
        }

        @Operation
        public void nextIds() {
            history.call(() -> other.nextIds(2));
        }

        @Operation
        public void evict() {
            segments.warm("refund");
        }

        @Operation
        public void close() {
            history.close(segments::close);
        }

        @Validate
        public void validate() {
            history.check();
        }
    }
}
