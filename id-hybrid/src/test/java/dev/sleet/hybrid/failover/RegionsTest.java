package dev.sleet.hybrid.failover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.IdGenerator;
import dev.sleet.core.IdLayout;
import dev.sleet.core.SetupException;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.ManualTime;
import dev.sleet.segment.SegmentAllocator;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two databases that share an ID space and never meet. */
class RegionsTest {
    private final ManualTime time = ManualTime.startingAt(Instant.parse("2026-01-01T00:00:00Z"));
    private final IdDatabase east = IdDatabase.inMemory(time);
    private final IdDatabase west = IdDatabase.inMemory(time);

    @AfterEach
    void close() {
        east.close();
        west.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 8})
    void everyIdNamesItsRegionInEveryMode(int count) {
        east.assignRegion(0, count);
        west.assignRegion(count - 1, count);
        Map<Integer, HybridIdGenerator> regions = Map.of(
                0,
                HybridIdGenerator.builder(east).layout(IdLayout.JS_SAFE).build(),
                count - 1,
                HybridIdGenerator.builder(west).layout(IdLayout.JS_SAFE).build());
        Set<Boolean> fromSegment = new HashSet<>();

        for (int round = 0; round < 4; round++) {
            regions.forEach((index, ids) -> {
                for (long id : ids.nextIds(2_000)) {
                    assertThat(ids.layout().regionOf(id, count)).isEqualTo(index);
                    fromSegment.add(ids.layout().decode(id).fromSegment());
                }
            });
            time.stepWallClock(Duration.ofSeconds(round == 0 ? -30 : 0));
            time.advance(Duration.ofSeconds(1));
        }

        assertThat(fromSegment).containsExactlyInAnyOrder(true, false);
    }

    @Test
    void aLiveDatabaseBecomesRegionZeroAndANewOneJoinsAboveIt() {
        HybridIdGenerator oldIds =
                HybridIdGenerator.builder(east).workerIds(1, 1).build();
        HybridIdGenerator movedIds =
                HybridIdGenerator.builder(east).workerIds(1, 2).build();
        SegmentAllocator oldKeys = SegmentAllocator.builder(east).build();
        oldKeys.createKey("order", 1);
        Set<Long> issued = new HashSet<>(List.of(oldKeys.generator("order").nextId()));

        east.assignRegion(0, 2);
        time.advance(Duration.ofSeconds(610));
        west.assignRegion(1, 2);
        SegmentAllocator newKeys = SegmentAllocator.builder(west).build();
        newKeys.createKey("order", 1_001);
        HybridIdGenerator newIds =
                HybridIdGenerator.builder(west).workerIds(1, 1).build();

        assertThat(oldIds.status().worker()).isEmpty();
        assertThat(movedIds.status().worker()).hasValue(2);
        for (IdGenerator ids :
                List.of(oldIds, movedIds, newIds, oldKeys.generator("order"), newKeys.generator("order"))) {
            LongStream.of(ids.nextIds(5_000)).forEach(issued::add);
        }
        assertThat(issued).hasSize(25_001);
    }

    @Test
    void aLayoutWhoseLaneIsTooNarrowIsRefusedEitherWayRound() {
        HybridIdGenerator.builder(east).layout(IdLayout.JS_SAFE).build();
        west.assignRegion(0, 16);

        assertThatThrownBy(() -> east.assignRegion(0, 16)).hasMessageContaining("namespace=default has 8 lane workers");
        assertThatThrownBy(HybridIdGenerator.builder(west).layout(IdLayout.JS_SAFE)::build)
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("16 regions");
        east.assignRegion(0, 8);
    }

    @Test
    void workerIdsWithNoneOfTheRegionsAreRefused() {
        west.assignRegion(1, 2);

        assertThatThrownBy(HybridIdGenerator.builder(west).workerIds(4, 4)::build)
                .hasMessageContaining("1 modulo 2");
    }
}
