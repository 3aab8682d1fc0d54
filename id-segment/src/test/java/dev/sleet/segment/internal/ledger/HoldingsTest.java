package dev.sleet.segment.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.Overrides;
import dev.sleet.segment.internal.grant.StepRule;
import java.util.List;
import org.junit.jupiter.api.Test;

class HoldingsTest {
    private static final int CAPACITY = 100_000;

    private final Holdings holdings = new Holdings();

    private void grant(CounterTable table, String name, long end) {
        holdings.add(new Holdings.Counter(table, name, end, StepRule.NO_PREFETCH, Overrides.NONE, null));
    }

    @Test
    void aReplyThatIsOvertakenDoesNotLowerTheEnd() {
        grant(CounterTable.ID_SEGMENT, "order", 2_000);
        grant(CounterTable.ID_SEGMENT, "order", 1_000);
        grant(CounterTable.LEAF_ALLOC, "order", 9_000);

        assertThat(holdings.counters(CounterTable.ID_SEGMENT, List.of("order", "unknown"))
                        .values())
                .extracting(Holdings.Counter::end)
                .containsExactly(2_000L);
    }

    @Test
    void eachOpenAllocatorHasRoomOfItsOwn() {
        holdings.makeRoom(new Object(), CAPACITY);
        holdings.makeRoom(new Object(), CAPACITY);

        for (int i = 0; i < 2 * CAPACITY; i++) {
            grant(CounterTable.ID_SEGMENT, "key-" + i, 1_000);
        }

        assertThat(holdings.allCounters()).hasSize(2 * CAPACITY);
    }

    @Test
    void whenItIsFullItForgetsTheKeyThatHasBeenOutOfUseLongest() {
        for (int i = 0; i < CAPACITY; i++) {
            grant(CounterTable.ID_SEGMENT, "key-" + i, 1_000);
        }
        holdings.counters(CounterTable.ID_SEGMENT, List.of("key-0"));

        grant(CounterTable.ID_SEGMENT, "newest", 1_000);

        assertThat(holdings.counters(CounterTable.ID_SEGMENT, List.of("key-0", "key-1", "key-2", "newest")))
                .containsOnlyKeys("key-0", "key-2", "newest");
    }
}
