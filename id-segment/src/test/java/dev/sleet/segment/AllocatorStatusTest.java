package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.IdException;
import dev.sleet.segment.AllocatorStatus.Cause;
import dev.sleet.segment.AllocatorStatus.FailingKey;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AllocatorStatusTest {
    private final HeldStore store = new HeldStore();
    private final VirtualTimeline time = new VirtualTimeline(Instant.EPOCH, 0);
    private final Backend db = new Backend(store, time, time);
    private final SegmentAllocator allocator = SegmentAllocator.builder(db).build();

    @AfterEach
    void close() {
        db.close();
    }

    @Test
    void namesEachFailingKeyAndWhyUntilItHasASegment() {
        allocator.createKey("full", Long.MAX_VALUE - 1);
        allocator.createKey("order", 1);
        allocator.generator("full").nextId();
        failOn("full");
        failOn("typo");
        store.hold(true);
        failOn("order");

        assertThat(failing()).extracting(FailingKey::name).containsExactly("full", "order", "typo");
        assertThat(failing())
                .extracting(FailingKey::cause)
                .containsExactly(Cause.EXHAUSTED, Cause.UNAVAILABLE, Cause.UNKNOWN_KEY);
        assertThat(failing()).allSatisfy(key -> assertThat(key.message()).contains(key.name()));
        assertThat(allocator.status().failedCalls()).isEqualTo(3);

        store.next().finish();
        assertThat(failing()).extracting(FailingKey::name).containsExactly("full", "typo");
    }

    @Test
    void aKeyThatIsNoLongerAskedForLeavesTheListAfterAMinute() {
        failOn("typo");

        time.advance(Duration.ofMinutes(1).toNanos());

        assertThat(failing()).isEmpty();
    }

    @Test
    void aFloodOfUnknownKeysHidesNoFailingNumber() {
        store.hold(true);
        assertThatThrownBy(allocator.numbers("ticket", "{n}", ZoneOffset.UTC)::next)
                .isInstanceOf(IdException.class);
        store.hold(false);

        for (int i = 0; i < 500; i++) {
            failOn("typo" + i);
        }

        assertThat(failing())
                .hasSizeLessThanOrEqualTo(100)
                .anyMatch(key -> key.name().contains("ticket"));
    }

    @Test
    void tellsWhenTheDatabaseHasClosedTheAllocator() {
        assertThat(allocator.status()).isEqualTo(new AllocatorStatus(List.of(), 0, List.of(), false));

        db.close();

        assertThat(allocator.status().closed()).isTrue();
    }

    private void failOn(String key) {
        assertThatThrownBy(allocator.generator(key)::nextId).isInstanceOf(IdException.class);
    }

    private List<FailingKey> failing() {
        return allocator.status().failingKeys();
    }
}
