package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdGenerator;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class EvictionTest {
    @Test
    void keysInUseOutlastAStreamOfKeysThatAreUsedOnce() {
        ManualTime time = ManualTime.startingAt(Instant.EPOCH);
        try (IdDatabase db = IdDatabase.inMemory(time)) {
            SegmentAllocator allocator = SegmentAllocator.builder(db)
                    .maxKeys(100)
                    .minStep(1_000_000)
                    .autoCreateKeys(true)
                    .build();
            IdGenerator kept = allocator.generator("kept");

            for (int round = 1; round <= 300; round++) {
                assertThat(kept.nextId()).isEqualTo(round);
                assertThat(allocator.generator("by-name").nextId()).isEqualTo(round);
                for (int i = 0; i < 10; i++) {
                    allocator.generator("once/" + round + "/" + i).nextId();
                }
                time.advance(Duration.ofSeconds(10));
            }

            assertThat(allocator.status().keys()).hasSize(100);
        }
    }
}
