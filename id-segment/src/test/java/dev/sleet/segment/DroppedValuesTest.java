package dev.sleet.segment;

import static dev.sleet.segment.Draws.singly;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdGenerator;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.StepRule;
import dev.sleet.segment.internal.grant.Tuning;
import dev.sleet.segment.internal.keys.CounterRules;
import dev.sleet.segment.internal.keys.KeyBuffer;
import dev.sleet.segment.internal.keys.KeyRegistry;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** After a drop, no value that was asked for before it is issued. */
class DroppedValuesTest {
    private static final Tuning STEPS_OF_100 = new Tuning(100, 100, 0.1, Duration.ofMinutes(10));

    private final HeldStore store = new HeldStore();
    private final VirtualTimeline time = new VirtualTimeline(Instant.EPOCH, 0);
    private final Backend db = new Backend(store, time, time);
    private final KeyRegistry registry = new KeyRegistry(
            db,
            new KeyRegistry.Settings(CounterTable.ID_SEGMENT, STEPS_OF_100, true, 10, Duration.ofSeconds(1)),
            db.events(Events.NO_LISTENER));
    private final IdGenerator key = registry.handleOf("order");
    private final KeyBuffer period =
            registry.openPeriod("daily", "daily", new CounterRules(StepRule.forKeys(STEPS_OF_100), true, null));

    @AfterEach
    void close() {
        db.close();
    }

    @Test
    void bothSegmentsOfKeysAndPeriodsAreDroppedAndNothingIsLoadedUntilItIsNeeded() {
        singly(key, 20);
        singly(period.handle(), 20);
        long grants = db.status().grants();

        registry.dropValues();

        assertThat(db.status().grants()).isEqualTo(grants);
        assertThat(period.status().idsBuffered()).isZero();
        assertThat(period.status().idsPerSecond()).as("the demand").isEqualTo(20);
        assertThat(key.nextId()).isEqualTo(201);
        assertThat(period.handle().nextIds(2)).containsExactly(201, 202);
    }

    @Test
    void aPrefetchThatIsInFlightIsDropped() {
        singly(key, 9);
        store.hold(true);
        key.nextId();
        Runnable reply = store.next().commit();
        store.hold(false);

        registry.dropValues();
        reply.run();

        assertThat(key.nextId()).isEqualTo(201);
    }

    @Test
    void aWaitingCallIsServedByALoadThatIsSentAfterTheDrop() {
        store.hold(true);
        CompletableFuture<Long> call = key.nextIdAsync();
        Runnable reply = store.next().commit();

        registry.dropValues();
        reply.run();

        assertThat(call).isNotDone();
        store.next().finish();
        assertThat(call).isCompletedWithValue(101L);
    }

    @Test
    void aCallThatWaitsInAPeriodThatIsOverGetsNoDroppedValue() {
        period.handle().nextId();
        store.hold(true);
        CompletableFuture<long[]> call = period.handle().nextIdsAsync(100);
        registry.endPeriod(period);

        registry.dropValues();
        store.hold(false);
        store.next().finish();

        assertThat(call.getNow(null)).startsWith(201);
    }

    @Test
    void noDroppedValueIsIssuedWhileOtherThreadsDrawAndLoad() {
        try (Backend real = new Backend(store, Timeline.system(), time)) {
            KeyRegistry shared = new KeyRegistry(
                    real,
                    new KeyRegistry.Settings(CounterTable.ID_SEGMENT, STEPS_OF_100, true, 10, Draws.PATIENCE),
                    real.events(Events.NO_LISTENER));
            IdGenerator ids = shared.handleOf("order");

            Draws.assertEachRisesAndNoneRepeats(Draws.atOnce(4, thread -> {
                long[] drawn = new long[2_000];
                for (int i = 0; i < drawn.length; i++) {
                    long dropped = 0;
                    if (i % 50 == thread) {
                        dropped = real.status().grants() * 100;
                        shared.dropValues();
                    }
                    drawn[i] =
                            thread % 2 == 0 ? ids.nextId() : ids.nextIdsAsync(7).join()[0];
                    assertThat(drawn[i]).isGreaterThan(dropped);
                }
                return drawn;
            }));
        }
    }

    @Test
    void aQuietKeyIsRefilledByTheNextPoll() {
        key.nextId();
        registry.dropValues();

        registry.maintain();

        store.hold(true);
        assertThat(key.nextId()).isEqualTo(101);
    }
}
