package dev.sleet.bench.speed;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.hybrid.Mode;
import dev.sleet.segment.IdDatabase;
import org.junit.jupiter.api.Test;

class ModeBenchmarkTest {
    @Test
    void failsWhenTheIdsDidNotComeFromSegments() {
        assertThatIllegalStateException()
                .isThrownBy(() -> expectSegments(false))
                .withMessageContaining("0 of 100 IDs came from segments");
    }

    @Test
    void passesWhenTheyDid() {
        assertThatCode(() -> expectSegments(true)).doesNotThrowAnyException();
    }

    private static void expectSegments(boolean segmentsOnly) {
        try (IdDatabase database = IdDatabase.inMemory()) {
            ModeBenchmark benchmark = new ModeBenchmark();
            benchmark.mode = Mode.SEGMENT;
            benchmark.ids = HybridIdGenerator.builder(database)
                    .layout(Layouts.WIDE)
                    .segmentsOnly(segmentsOnly)
                    .build();
            for (int i = 0; i < 100; i++) {
                benchmark.nextId();
            }
            benchmark.checkMode();
        }
    }
}
