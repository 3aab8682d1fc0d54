package dev.sleet.segment;

import static dev.sleet.segment.Draws.singly;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdGenerator;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.Overrides;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.Store;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With the default settings, steps waste little on a short burst, and still keep up with a surge. */
class StepSizeTest {
    private final HeldStore store = new HeldStore();
    private final VirtualTimeline time = new VirtualTimeline(Instant.EPOCH, 0);
    private final Backend db = new Backend(store, time, time);
    private final SegmentAllocator allocator = start();

    @AfterEach
    void close() {
        db.close();
    }

    @Test
    void aShortRunLeavesASmallGap() {
        singly(allocator.generator("order"), 200);
        allocator.close();

        assertThat(start().generator("order").nextId()).isLessThanOrEqualTo(3_001);
    }

    @Test
    void aBurstOnAKeyThatHasLongBeenQuietDoesNotAskForMinutesOfIt() {
        IdGenerator ids = allocator.generator("order");
        for (int minute = 0; minute < 600; minute++) {
            ids.nextIds(50);
            time.advance(Duration.ofMinutes(1).toNanos());
        }

        singly(ids, 3_000);

        assertThat(step()).isLessThan(50_000);
    }

    @Test
    void aStepTakesAHundredthOfWhatIsLeftBelowTheMaximum() {
        setMaxValue(999_999);
        IdGenerator ids = allocator.generator("order");

        for (int second = 0; second < 100; second++) {
            singly(ids, 2_000);
            assertThat(step()).isBetween(1_000L, 10_000L);
            time.advance(Duration.ofSeconds(1).toNanos());
        }

        assertThat(start().generator("order").nextId()).isLessThan(220_000);
    }

    @Test
    void aWaitingBatchGetsMoreThanAHundredth() {
        setMaxValue(999_999);

        assertThat(allocator.generator("order").nextIds(500_000)).startsWith(1).endsWith(500_000);
        assertThat(db.status().grants()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"5, 150", "20, 40", "100, 5"})
    void aSurgeAfterAQuietHourStallsNoCall(int idsPerMilli, int latencyMillis) {
        IdGenerator ids = allocator.generator("order");
        singly(ids, 150);
        time.advance(Duration.ofHours(1).toNanos());
        store.delayOn(time, Duration.ofMillis(latencyMillis));

        for (int milli = 0; milli < 10_000; milli++) {
            long before = time.nanoTime();
            ids.nextIds(idsPerMilli);
            assertThat(time.nanoTime()).isEqualTo(before);
            time.advance(Duration.ofMillis(1).toNanos());
        }

        assertThat(step()).isGreaterThan(idsPerMilli * 5_000L);
    }

    private SegmentAllocator start() {
        SegmentAllocator started = SegmentAllocator.builder(db).build();
        started.createKey("order", 1);
        return started;
    }

    private long step() {
        return allocator.status().keys().get(0).step();
    }

    private void setMaxValue(long maxValue) {
        db.transactions().call(Store.Queue.KEYS, tables -> {
            Counters counters = tables.counters(CounterTable.ID_SEGMENT);
            counters.override(counters.lock("order").orElseThrow(), new Overrides(null, null, null, null, maxValue));
            return true;
        });
    }
}
