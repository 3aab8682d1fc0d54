package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A number's change of period needs no database. The tests start at 21:00. */
class MidnightTest {
    private final VirtualTimeline time = new VirtualTimeline(Instant.parse("2026-12-25T21:00:00Z"), 0);
    private final HeldStore store = new HeldStore(time.wallClock());
    private final Backend db = new Backend(store, time, time);

    @AfterEach
    void close() {
        db.close();
    }

    @Test
    void anOutageFromAnHourBeforeFailsNoCallOfAQuietNumber() {
        NumberGenerator orders = start();
        orders.next();
        advance(Duration.ofHours(2).plusSeconds(10));

        store.hold(true);
        advance(Duration.ofHours(1));

        assertThat(orders.next(100)).startsWith("20261226-000001").endsWith("20261226-000100");
    }

    @Test
    void aBusyNumberHasMinutesOfItsDemandReady() {
        NumberGenerator orders = start();
        advance(Duration.ofHours(2).plusMinutes(30));
        for (int second = 0; second < 1_800; second++) {
            orders.next(10);
            advance(Duration.ofSeconds(1));
        }

        store.hold(true);

        assertThat(orders.next(10 * 5 * 60)).startsWith("20261226-000001");
    }

    @Test
    void aFleetSpreadsItsLoadsOverAnHourAndMakesNoneAtMidnight() {
        List<NumberGenerator> fleet = Stream.generate(this::start).limit(60).toList();
        long busiestMinute = 0;
        for (int minute = 0; minute < 180; minute++) {
            long before = db.status().grants();
            advance(Duration.ofMinutes(1));
            busiestMinute = Math.max(busiestMinute, db.status().grants() - before);
        }

        assertThat(fleet.stream().map(NumberGenerator::next))
                .doesNotHaveDuplicates()
                .allMatch(number -> number.startsWith("20261226"));
        assertThat(db.status().grants()).isEqualTo(60);
        assertThat(busiestMinute).isLessThan(10);
    }

    @Test
    void aCallThatWaitsAcrossMidnightPrintsTheDateOfItsOwnCounter() {
        NumberGenerator orders = start();
        advance(Duration.ofHours(3).minusMillis(300));
        store.hold(true);
        CompletableFuture<String> early = orders.nextAsync();
        HeldStore.Held<?> load = store.next();
        advance(Duration.ofMillis(500));

        String late = orders.next();
        load.finish();

        assertThat(late).isEqualTo("20261226-000001");
        assertThat(early).isCompletedWithValue("20261225-000001");
    }

    private NumberGenerator start() {
        return SegmentAllocator.builder(db).build().numbers("order", "{date:yyyyMMdd}-{n:6}", ZoneOffset.UTC);
    }

    private void advance(Duration duration) {
        time.advance(duration.toNanos());
    }
}
