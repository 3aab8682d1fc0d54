package dev.sleet.segment;

import static dev.sleet.segment.Draws.buffered;
import static dev.sleet.segment.Draws.eventually;
import static dev.sleet.segment.Draws.inBackground;
import static dev.sleet.segment.Draws.singly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.ClosedException;
import dev.sleet.core.IdEvent;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.SetupException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Orders of events that a real database gives only by chance. */
class SlowLoadTest {
    private final HeldStore store = new HeldStore();
    private final VirtualTimeline time = new VirtualTimeline(Instant.EPOCH, 0);
    private final Backend db = new Backend(store, Timeline.system(), time);
    private final List<IdEvent> events = new CopyOnWriteArrayList<>();

    @AfterEach
    void close() {
        db.close();
    }

    @Test
    void segmentsServeInOrderWhenAPrefetchIsSlowerThanTheBufferDrains() {
        IdGenerator ids = warmAndHold(builder(db));
        singly(ids, 10);
        Runnable lateReply = store.next().commit();
        assertThat(singly(ids, 90)).endsWith(100);

        CompletableFuture<Long> stalled = onceWaiting(ids, 1).get(0);
        assertThat(store.waiting()).as("loads that could overtake the slow one").isZero();
        lateReply.run();

        assertThat(stalled.join()).isEqualTo(101);
    }

    @Test
    void twoLoadsServeAThousandWaitingCallersWhateverTheStep() {
        SegmentAllocator allocator = builder(db).build();
        allocator.createKey("order", 1);
        store.hold(true);
        List<CompletableFuture<Long>> calls = onceWaiting(allocator.generator("order"), 1_000);

        // The first was sent when one caller was waiting.
        store.next().finish();
        store.next().finish();

        assertThat(calls.stream().map(CompletableFuture::join).sorted())
                .isEqualTo(LongStream.rangeClosed(1, 1_000).boxed().toList());
    }

    @Test
    void aCallGivesUpExactlyAtItsDeadline() {
        IdGenerator ids = warmAndHold(builder(new Backend(store, time, time)).callTimeout(Duration.ofMillis(250)));
        singly(ids, 100);

        assertThatThrownBy(ids::nextId)
                .isInstanceOf(UnavailableException.class)
                .hasMessageContainingAll("order", "callTimeout=PT0.25S");
        assertThat(Duration.ofNanos(time.nanoTime())).isEqualTo(Duration.ofMillis(250));

        store.next().finish();
        assertThat(ids.nextId()).isEqualTo(101);
    }

    @Test
    void aKeyIsKnownOnceCreatedEvenIfAnOlderLoadThenReportsItMissing() {
        SegmentAllocator allocator = builder(db).build();
        store.hold(true);
        CompletableFuture<Long> early = inBackground(allocator.generator("order")::nextId);
        Runnable noSuchRow = store.next().commit();
        store.hold(false);

        allocator.createKey("order", 1);
        noSuchRow.run();

        assertThat(List.of(allocator.generator("order").nextId(), early.join())).containsExactlyInAnyOrder(1L, 2L);
    }

    @Test
    void moreColdKeysThanMaxKeysAreEachServedByTheirFirstLoad() {
        SegmentAllocator allocator = builder(db).maxKeys(1).autoCreateKeys(true).build();
        store.hold(true);
        List<CompletableFuture<Long>> calls = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            calls.addAll(onceWaiting(allocator.generator("key" + i), 1));
        }

        store.hold(false);
        while (store.waiting() > 0) {
            store.next().finish();
        }

        assertThat(calls.stream().map(CompletableFuture::join)).containsOnly(1L);
        eventually().until(() -> allocator.status().keys().size() <= 1);
    }

    @Test
    void aPrefetchThatNeedsAPersonIsReportedWhileIdsAreStillBuffered() {
        IdGenerator ids = warmAndHold(builder(db));
        singly(ids, 10);

        store.next().fail(new SetupException("The user lacks a privilege."));

        assertThat(events).singleElement().asString().contains("DATABASE_FAILING", "lacks a privilege");
        assertThat(ids.nextId()).isEqualTo(11);
    }

    @Test
    void aQuietKeyRetriesItsFailedPrefetchAndReportsTheOutageOnce() {
        SegmentAllocator allocator = builder(new Backend(store, time, time)).build();
        allocator.createKey("order", 1);
        allocator.warm("order");
        store.hold(true);
        singly(allocator.generator("order"), 10);
        store.next().fail(new UnavailableException("down"));
        time.advance(Duration.ofSeconds(1).toNanos());
        singly(allocator.generator("order"), 10);
        store.next().fail(new UnavailableException("still down"));

        store.hold(false);
        time.advance(Duration.ofSeconds(10).toNanos());

        assertThat(buffered(allocator, "order")).isEqualTo(180);
        assertThat(events)
                .extracting(IdEvent::code)
                .containsExactly(IdEvent.Code.DATABASE_FAILING, IdEvent.Code.DATABASE_RECOVERED);
    }

    @Test
    void closingEndsAWaitingCallAndDiscardsTheLateSegment() {
        IdGenerator ids = warmAndHold(builder(db));
        singly(ids, 100);
        CompletableFuture<Long> waiting = onceWaiting(ids, 1).get(0);

        db.close();
        store.next().finish();

        assertThatThrownBy(waiting::join).hasCauseInstanceOf(ClosedException.class);
        assertThatThrownBy(ids::nextId).isInstanceOf(ClosedException.class);
    }

    @Test
    void anInterruptEndsTheWaitKeepsTheFlagAndUsesNoId() {
        IdGenerator ids = warmAndHold(builder(db));
        singly(ids, 100);
        CompletableFuture<Thread> caller = new CompletableFuture<>();
        CompletableFuture<Boolean> keptFlag = new CompletableFuture<>();
        IdGenerator watched = () -> {
            caller.complete(Thread.currentThread());
            try {
                return ids.nextId();
            } finally {
                keptFlag.complete(Thread.currentThread().isInterrupted());
            }
        };
        CompletableFuture<Long> call = onceWaiting(watched, 1).get(0);

        caller.join().interrupt();

        assertThatThrownBy(call::join)
                .hasCauseInstanceOf(UnavailableException.class)
                .hasMessageContaining("interrupted");
        assertThat(keptFlag).isCompletedWithValue(true);
        assertThat(db.status().events()).isEmpty();
        store.next().finish();
        assertThat(ids.nextId()).isEqualTo(101);
    }

    private SegmentAllocator.Builder builder(IdDatabase on) {
        return SegmentAllocator.builder(on)
                .minStep(100)
                .maxStep(100)
                .callTimeout(Draws.PATIENCE)
                .listener(events::add);
    }

    private IdGenerator warmAndHold(SegmentAllocator.Builder builder) {
        SegmentAllocator allocator = builder.build();
        allocator.createKey("order", 1);
        allocator.warm("order");
        store.hold(true);
        return allocator.generator("order");
    }

    /** Starts calls, and returns when each has been seen in its timed wait for a segment. */
    private static List<CompletableFuture<Long>> onceWaiting(IdGenerator ids, int count) {
        List<Thread> notYet = new ArrayList<>();
        List<CompletableFuture<Long>> calls = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            calls.add(CompletableFuture.supplyAsync(ids::nextId, call -> notYet.add(new Thread(call))));
        }
        notYet.forEach(Thread::start);
        eventually().until(() -> {
            notYet.removeIf(thread -> thread.getState() == Thread.State.TIMED_WAITING);
            return notYet.isEmpty();
        });
        return calls;
    }
}
