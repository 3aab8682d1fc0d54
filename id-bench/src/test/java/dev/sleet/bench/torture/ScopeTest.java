package dev.sleet.bench.torture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScopeTest {
    private static final long SECOND = 1_000_000_000;

    @Test
    void promiseThreeCoversALeaseHolderOnly() {
        try (IdDatabase database = IdDatabase.inMemory()) {
            HybridIdGenerator.Builder oneWorker =
                    HybridIdGenerator.builder(database).workerIds(0, 0);

            assertThat(Scope.promisesAnId(oneWorker.build().status())).isTrue();
            assertThat(Scope.promisesAnId(oneWorker.build().status())).isFalse();
        }
    }

    @Test
    void promiseThreeCoversAKeyWithIdsInMemoryOnly() {
        try (IdDatabase database = IdDatabase.inMemory()) {
            SegmentAllocator segments = SegmentAllocator.builder(database).build();
            segments.createKey("order", 1);
            segments.createKey("ticket", 1);
            segments.warm("order");

            assertThat(Scope.idsPromised(segments.status(), "order")).isPositive();
            assertThat(Scope.idsPromised(segments.status(), "ticket")).isZero();
        }
    }

    @Test
    void promiseThreeCoversABatchOnlyIfItFits() {
        Cover cover = new Cover(() -> 10);
        cover.read();
        long began = System.nanoTime();

        assertThat(cover.covered(began, 10)).isTrue();
        assertThat(cover.covered(began, 11)).isFalse();
    }

    @Test
    void theTimeToReconnectRunsOnlyWhileTheProcessDoes() {
        Span outage = seconds(10, 20);

        assertThat(Scope.cutOffBy(outage, List.of())).isEqualTo(seconds(10, 26));
        assertThat(Scope.cutOffBy(outage, List.of(seconds(15, 30)))).isEqualTo(seconds(10, 36));
        assertThat(Scope.cutOffBy(outage, List.of(seconds(22, 30)))).isEqualTo(seconds(10, 34));
        assertThat(Scope.cutOffBy(outage, List.of(seconds(0, 19), seconds(27, 40))))
                .isEqualTo(seconds(10, 26));
    }

    private static Span seconds(long from, long to) {
        return new Span(from * SECOND, to * SECOND);
    }
}
