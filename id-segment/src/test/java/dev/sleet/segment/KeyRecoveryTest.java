package dev.sleet.segment;

import static dev.sleet.segment.Draws.buffered;
import static dev.sleet.segment.Draws.singly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.IdGenerator;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Nothing that goes wrong inside the process leaves a key dead. */
class KeyRecoveryTest {
    private final HeldStore store = new HeldStore();
    private final VirtualTimeline time = new VirtualTimeline(Instant.EPOCH, 0);
    private final FaultyTimeline timeline = new FaultyTimeline();
    private final Backend db = new Backend(store, timeline, time);
    private final SegmentAllocator.Builder builder =
            SegmentAllocator.builder(db).minStep(100).maxStep(100).autoCreateKeys(true);

    @AfterEach
    void close() {
        db.close();
    }

    static Stream<Throwable> throwables() {
        return Stream.of(new IOException("checked"), new OutOfMemoryError("in a test"), new StackOverflowError());
    }

    @ParameterizedTest
    @MethodSource("throwables")
    void aListenerThatThrowsStopsNoLoad(Throwable thrown) {
        IdGenerator ids =
                builder.listener(event -> throwUnchecked(thrown)).build().generator("order");
        ids.nextId();
        store.hold(true);
        singly(ids, 9);
        store.next().fail(new UnavailableException("down"));
        store.hold(false);

        assertThat(singly(ids, 300)).endsWith(310);
    }

    @Test
    void aListenerFindsTheSegmentThatItHearsOf() {
        List<Long> seen = new ArrayList<>();
        List<SegmentAllocator> allocator = new ArrayList<>();
        allocator.add(builder.listener(event -> seen.add(buffered(allocator.get(0), "order")))
                .build());
        allocator.get(0).warm("order");
        store.hold(true);
        singly(allocator.get(0).generator("order"), 10);
        store.next().fail(new UnavailableException("down"));
        store.hold(false);

        time.advance(Duration.ofSeconds(10).toNanos());

        assertThat(seen).containsExactly(90L, 190L);
    }

    @Test
    void aLoadThatNeverEndsIsGivenUpAndItsLateSegmentIsNotServedOutOfOrder() {
        IdGenerator ids = builder.build().generator("order");
        ids.nextId();
        store.hold(true);
        singly(ids, 99);
        Runnable lateReply = store.next().commit();
        store.hold(false);
        assertThatThrownBy(ids::nextId).isInstanceOf(UnavailableException.class);

        time.advance(Duration.ofSeconds(10).toNanos());
        assertThat(ids.nextId()).isEqualTo(201);
        lateReply.run();

        assertThat(singly(ids, 200)).isSorted().startsWith(202);
    }

    @Test
    void aKeyOutlivesAnErrorAtEachReadingOfTheClock() {
        SegmentAllocator allocator = builder.build();
        int errors = 0;
        for (int failAt = 1; failAt <= 60; failAt++) {
            IdGenerator ids = allocator.generator("key" + failAt);
            timeline.readingsUntilError = failAt;
            try {
                singly(ids, 250);
            } catch (OutOfMemoryError | RuntimeException expected) {
                errors++;
            }
            timeline.readingsUntilError = 0;
            time.advance(Duration.ofSeconds(10).toNanos());

            assertThat(singly(ids, 250))
                    .as("after an error at reading %s", failAt)
                    .isSorted();
        }
        assertThat(errors).isPositive();
    }

    @Test
    void aPauseOfTheProcessDoesNotCountTowardsTheTimeout() {
        IdGenerator ids = builder.build().generator("order");
        store.hold(true);
        timeline.nextWaitPausesFor = Duration.ofSeconds(2);
        time.schedule(Duration.ofMillis(2_900).toNanos(), () -> store.next().finish());

        assertThat(ids.nextId()).isEqualTo(1);
    }

    @SuppressWarnings("unchecked") // As Kotlin code does.
    private static <T extends Throwable> void throwUnchecked(Throwable thrown) throws T {
        throw (T) thrown;
    }

    /** Virtual time, in which a wait can last too long, and a reading of the clock can stand for a failed allocation. */
    private final class FaultyTimeline implements Timeline {
        Duration nextWaitPausesFor = Duration.ZERO;
        int readingsUntilError;

        @Override
        public long nanoTime() {
            if (readingsUntilError > 0 && --readingsUntilError == 0) {
                throw new OutOfMemoryError("in a test");
            }
            return time.nanoTime();
        }

        @Override
        public void await(Future<?> future, long nanos) {
            time.advance(nextWaitPausesFor.toNanos());
            nextWaitPausesFor = Duration.ZERO;
            time.await(future, nanos);
        }

        @Override
        public InstantSource wallClock() {
            return time.wallClock();
        }

        @Override
        public RandomGenerator random() {
            return time.random();
        }

        @Override
        public void sleep(long nanos) {
            time.sleep(nanos);
        }
    }
}
