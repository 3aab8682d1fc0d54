package dev.sleet.segment;

import static dev.sleet.segment.Draws.buffered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.UnavailableException;
import dev.sleet.core.UnknownKeyException;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each transaction takes 100 ms of virtual time here, so the clock counts the round trips that a call waited for. */
class ManyKeysTest {
    private static final Duration LATENCY = Duration.ofMillis(100);

    private final HeldStore store = new HeldStore();
    private final VirtualTimeline time = new VirtualTimeline(Instant.EPOCH, 0);
    private final Backend db = new Backend(store, time, time);
    private final SegmentAllocator allocator = SegmentAllocator.builder(db).build();

    @AfterEach
    void close() {
        db.close();
    }

    @Test
    void waitingKeysAreGrantedTogether() {
        String[] keys = create(2_000);
        store.delayOn(time, LATENCY);

        allocator.warm(keys);

        assertThat(roundTrips()).isLessThanOrEqualTo(5);
        assertThat(allocator.status().keys()).hasSize(2_000).allMatch(key -> key.idsBuffered() == 1_000);
    }

    @Test
    void anUnknownKeyFailsTheWarmingOnlyAfterTheOthersHaveLoaded() {
        String[] keys = create(1_000);
        keys[0] = "typo";
        store.delayOn(time, LATENCY);

        assertThatThrownBy(() -> allocator.warm(keys))
                .isInstanceOf(UnknownKeyException.class)
                .hasMessageContaining("typo");

        assertThat(allocator.status().keys()).hasSize(999).allMatch(key -> key.idsBuffered() == 1_000);
    }

    @Test
    void aListThatTakesLongerThanTheTimeoutIsWarmedWhileItMakesProgress() {
        String[] keys = create(3_000);
        store.delayOn(time, Duration.ofSeconds(4));

        allocator.warm(keys);

        assertThat(Duration.ofNanos(time.nanoTime())).isGreaterThan(Duration.ofSeconds(10));
    }

    @Test
    void aFloodOfUnknownKeysIsBoundedAndStarvesNeitherARefillNorAColdKey() {
        create(2);
        allocator.warm("key0");
        store.delayOn(time, LATENCY);

        List<CompletableFuture<Long>> flood = IntStream.range(0, 11_000)
                .mapToObj(i -> allocator.generator("unknown" + i).nextIdAsync())
                .toList();
        assertThat(allocator.status().keys()).hasSizeLessThan(10_010);
        assertThatThrownBy(() -> flood.get(10_999).getNow(0L))
                .hasCauseInstanceOf(UnavailableException.class)
                .hasMessageContaining("10,000");

        CompletableFuture<long[]> refilled = allocator.generator("key0").nextIdsAsync(5_000);
        assertThat(allocator.generator("key1").nextId()).isEqualTo(1);
        assertThat(refilled).isCompleted();
        assertThat(roundTrips()).isEqualTo(2);

        time.advance(Duration.ofSeconds(2).toNanos());
        assertThat(flood).allMatch(CompletableFuture::isCompletedExceptionally);
        assertThat(allocator.status().keys()).hasSize(2);
    }

    @Test
    void madeUpKeysInAnOutageEvictNoRealKey() {
        SegmentAllocator small = SegmentAllocator.builder(db)
                .maxKeys(1)
                .callTimeout(Duration.ofMillis(10))
                .build();
        create(1);
        small.warm("key0");
        store.hold(true);

        for (int i = 0; i < 100; i++) {
            assertThatThrownBy(small.generator("unknown" + i)::nextId).isInstanceOf(UnavailableException.class);
            store.next().fail(new UnavailableException("down"));
        }

        assertThat(small.status().keys()).hasSize(1);
        assertThat(buffered(small, "key0")).isEqualTo(1_000);
    }

    private String[] create(int count) {
        String[] keys = IntStream.range(0, count).mapToObj(i -> "key" + i).toArray(String[]::new);
        for (String key : keys) {
            allocator.createKey(key, 1);
        }
        return keys;
    }

    private long roundTrips() {
        return time.nanoTime() / LATENCY.toNanos();
    }
}
