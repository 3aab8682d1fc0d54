package dev.sleet.segment;

import static dev.sleet.segment.Draws.PATIENCE;
import static dev.sleet.segment.Draws.singly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.ClosedException;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.UnknownKeyException;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Virtual time passes whenever a thread waits, so a clock that stands still shows that none did. */
class AsyncKeyTest {
    private final HeldStore store = new HeldStore();
    private final VirtualTimeline time = new VirtualTimeline(Instant.EPOCH, 0);
    private final Backend db = new Backend(store, time, time);
    private final SegmentAllocator allocator =
            SegmentAllocator.builder(db).minStep(100).maxStep(100).build();
    private final IdGenerator ids = allocator.generator("order");

    AsyncKeyTest() {
        allocator.createKey("order", 1);
    }

    @AfterEach
    void close() {
        db.close();
    }

    @Test
    void idsInMemoryComeAtOnceEvenFromTheSecondSegment() {
        singly(ids, 98);
        store.hold(true);

        assertThat(ids.nextIdAsync()).isCompletedWithValue(99L);
        assertThat(ids.nextIdsAsync(3).getNow(null)).containsExactly(100, 101, 102);
        assertThat(ids.nextIdsAsync(0).getNow(null)).isEmpty();
        assertThatIllegalArgumentException().isThrownBy(() -> ids.nextIdsAsync(-1));
    }

    @Test
    void callsOnAnEmptyKeyCompleteOnTheReplyInTheirOrder() {
        store.hold(true);
        CompletableFuture<long[]> batch = ids.nextIdsAsync(500);
        CompletableFuture<Long> single = ids.nextIdAsync();
        assertThat(batch).isNotDone();

        store.next().finish();
        store.next().finish();

        assertThat(batch.getNow(null)).isEqualTo(LongStream.rangeClosed(1, 500).toArray());
        assertThat(single).isCompletedWithValue(501L);
        assertThat(time.nanoTime()).isZero();
    }

    @Test
    void aCallFailsAtItsDeadlineAndUsesNoId() {
        store.hold(true);
        CompletableFuture<Long> call = ids.nextIdAsync();

        time.advance(Duration.ofMillis(999).toNanos());
        assertThat(call).isNotDone();
        time.advance(Duration.ofMillis(1).toNanos());

        assertThatThrownBy(() -> call.getNow(0L)).hasCauseInstanceOf(UnavailableException.class);
        assertThat(allocator.status().failedCalls()).isEqualTo(1);
        store.next().finish();
        assertThat(ids.nextId()).isEqualTo(1);
    }

    @Test
    void aWaitingFutureRetriesAFailedLoad() {
        store.hold(true);
        CompletableFuture<Long> call = ids.nextIdAsync();
        store.next().fail(new UnavailableException("down"));
        store.hold(false);

        time.advance(Duration.ofMillis(200).toNanos());

        assertThat(call).isCompletedWithValue(1L);
    }

    @Test
    void aCallThatComesJustAfterAFailureIsServedByTheNextRetry() {
        singly(ids, 9);
        store.hold(true);
        ids.nextId();
        store.next().fail(new UnavailableException("down"));
        store.hold(false);

        CompletableFuture<long[]> call = ids.nextIdsAsync(150);
        time.advance(Duration.ofMillis(100).toNanos());

        assertThat(call).isCompleted();
    }

    @Test
    void aWaitingFutureOutlivesTheEvictionOfItsKey() {
        SegmentAllocator small =
                SegmentAllocator.builder(db).maxKeys(1).autoCreateKeys(true).build();
        small.warm("order");
        store.hold(true);
        CompletableFuture<long[]> call = small.generator("order").nextIdsAsync(1_500);
        store.hold(false);

        for (int i = 0; i < 20; i++) {
            singly(small.generator("busier"), 2_000);
        }
        time.advance(Duration.ofMillis(1).toNanos());

        assertThat(call.getNow(null)).hasSize(1_500).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void failuresComeThroughTheFuture() {
        CompletableFuture<Long> unknown = allocator.generator("odrer").nextIdAsync();
        store.hold(true);
        CompletableFuture<Long> waiting = ids.nextIdAsync();

        db.close();

        assertThatThrownBy(() -> unknown.getNow(0L)).hasCauseInstanceOf(UnknownKeyException.class);
        assertThatThrownBy(() -> waiting.getNow(0L)).hasCauseInstanceOf(ClosedException.class);
        assertThat(ids.nextIdAsync()).isCompletedExceptionally();
    }

    @Test
    void chainedCodeThatThrowsOrCallsAgainHarmsNoOtherCall() {
        store.hold(true);
        CompletableFuture<?> throwing = ids.nextIdAsync().thenRun(() -> {
            throw new StackOverflowError();
        });
        CompletableFuture<Long> again = ids.nextIdAsync().thenApply(id -> ids.nextId());

        store.next().finish();

        assertThat(throwing).isCompletedExceptionally();
        assertThat(again).isCompletedWithValue(3L);
    }

    @Test
    void chainedCodeThatBlocksHoldsUpNoLoad() {
        CompletableFuture<Boolean> release = new CompletableFuture<>();
        try (Backend real = new Backend(store, Timeline.system(), time)) {
            IdGenerator onThreads =
                    SegmentAllocator.builder(real).callTimeout(PATIENCE).build().generator("order");
            store.hold(true);
            CompletableFuture<Boolean> blocked = onThreads.nextIdAsync().thenApply(id -> release.join());
            store.hold(false);

            store.next().finish();

            assertThat(singly(onThreads, 5_000)).endsWith(5_001);
            release.complete(true);
            assertThat(blocked).succeedsWithin(PATIENCE);
        }
    }
}
