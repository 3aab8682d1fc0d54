package dev.sleet.segment;

import static dev.sleet.segment.Draws.buffered;
import static dev.sleet.segment.Draws.singly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.ClosedException;
import dev.sleet.core.ExhaustedException;
import dev.sleet.core.IdEvent;
import dev.sleet.core.IdException;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.UnknownKeyException;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A call that fails takes nothing, holds up no other call, and fails in one shape. */
class FailedCallTest {
    private final HeldStore store = new HeldStore();
    private final VirtualTimeline time = new VirtualTimeline(Instant.EPOCH, 0);
    private final Backend db = new Backend(store, time, time);
    private final List<IdEvent> events = new ArrayList<>();
    private final SegmentAllocator.Builder builder =
            SegmentAllocator.builder(db).minStep(100).maxStep(100).listener(events::add);
    private final SegmentAllocator allocator = builder.build();
    private final IdGenerator ids = allocator.generator("order");

    FailedCallTest() {
        allocator.createKey("order", 1);
    }

    @AfterEach
    void close() {
        db.close();
    }

    @Test
    void aBatchThatFailsInAnOutageLeavesBothSegmentsToOtherCalls() {
        singly(ids, 50);
        store.hold(true);

        assertThatThrownBy(() -> ids.nextIds(151))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("fewer than 151");
        CompletableFuture<long[]> async = ids.nextIdsAsync(151);
        advance(Duration.ofSeconds(1));

        assertThat(async).isCompletedExceptionally();
        assertThat(ids.nextIds(150)).isEqualTo(LongStream.rangeClosed(51, 200).toArray());
    }

    @Test
    void aBatchThatWaitsHoldsUpNoSmallerCallAndIsServedWhole() {
        singly(ids, 99);
        store.hold(true);

        CompletableFuture<long[]> batch = ids.nextIdsAsync(500);

        assertThat(singly(ids, 2)).containsExactly(100, 101);
        store.next().finish();
        assertThat(batch.getNow(null))
                .isEqualTo(LongStream.rangeClosed(102, 601).toArray());
    }

    @Test
    void aBatchThatIsCancelledTakesNothing() {
        ids.nextId();
        store.hold(true);

        ids.nextIdsAsync(500).cancel(false);
        store.next().finish();

        assertThat(ids.nextId()).isEqualTo(2);
    }

    @Test
    void aBatchOfMoreThanAKeyHasLeftTakesNothing() {
        long first = Long.MAX_VALUE - 499;
        allocator.createKey("last", first);
        IdGenerator last = allocator.generator("last");
        assertThat(last.nextId()).isEqualTo(first);

        assertThatThrownBy(() -> last.nextIds(1_000)).isInstanceOf(ExhaustedException.class);
        CompletableFuture<long[]> async = last.nextIdsAsync(499);
        advance(Duration.ofMillis(200));

        assertThat(failureOf(async)).isInstanceOf(ExhaustedException.class);
        assertThat(last.nextIds(498)).startsWith(first + 1).endsWith(Long.MAX_VALUE - 1);
    }

    @Test
    void aBatchThatIsRefusedLeavesTheLastValuesToOtherProcessesAndTheKeyHealthy() {
        allocator.createKey("last", Long.MAX_VALUE - 499);

        assertThatThrownBy(() -> allocator.generator("last").nextIds(500))
                .isInstanceOf(ExhaustedException.class)
                .hasMessageContaining("only 499");
        advance(Duration.ofMinutes(1).minusSeconds(1));

        assertThat(allocator.status().failedCalls()).isOne();
        assertThat(allocator.status().failingKeys()).isEmpty();
        assertThat(builder.build().generator("last").nextIds(499)).endsWith(Long.MAX_VALUE - 1);
    }

    @Test
    void ofTwoBatchesThatDoNotFitTogetherTheFirstIsServedAndTheRestIsKept() {
        allocator.createKey("last", Long.MAX_VALUE - 499);
        IdGenerator last = allocator.generator("last");
        store.hold(true);
        CompletableFuture<long[]> tooLarge = last.nextIdsAsync(1_000);
        CompletableFuture<long[]> first = last.nextIdsAsync(400);
        CompletableFuture<long[]> second = last.nextIdsAsync(400);

        store.hold(false);
        store.next().finish();

        assertThat(first.getNow(null)).hasSize(400);
        assertThat(List.of(tooLarge, second))
                .extracting(FailedCallTest::failureOf)
                .hasOnlyElementsOfType(ExhaustedException.class);
        assertThat(last.nextIds(99)).endsWith(Long.MAX_VALUE - 1);
    }

    @Test
    void aBatchThatPassesTheWidthOfAScrambledNumberTakesNothing() {
        NumberGenerator tickets =
                builder.secret("sixteen characters").build().numbers("ticket", "{scrambled:6}", ZoneOffset.UTC);

        assertThatThrownBy(() -> tickets.next(1_000_000)).isInstanceOf(ExhaustedException.class);

        assertThat(tickets.next()).hasSize(6);
    }

    @Test
    void aBatchOfNumbersThatFailsTakesNothing() {
        NumberGenerator numbers = allocator.numbers("invoice", "N{n:6}", ZoneOffset.UTC);
        numbers.next();
        store.hold(true);

        assertThatThrownBy(() -> numbers.next(500)).isInstanceOf(UnavailableException.class);
        CompletableFuture<List<String>> async = numbers.nextAsync(500);
        advance(Duration.ofSeconds(1));

        assertThat(failureOf(async)).isInstanceOf(UnavailableException.class);
        assertThat(numbers.next()).isEqualTo("N000002");
    }

    @Test
    void everyFutureFailsWithTheExceptionItself() {
        IdGenerator unknown = allocator.generator("odrer");
        NumberGenerator numbers = allocator.numbers("invoice", "N{n:6}", ZoneOffset.UTC);
        assertThat(List.of(unknown.nextIdAsync(), unknown.nextIdsAsync(2)))
                .extracting(FailedCallTest::failureOf)
                .hasOnlyElementsOfType(UnknownKeyException.class);

        store.hold(true);
        List<CompletableFuture<?>> timedOut = oneOfEach(numbers);
        advance(Duration.ofSeconds(1));
        assertThat(timedOut).extracting(FailedCallTest::failureOf).hasOnlyElementsOfType(UnavailableException.class);

        List<CompletableFuture<?>> cutShort = oneOfEach(numbers);
        allocator.close();
        assertThat(cutShort).extracting(FailedCallTest::failureOf).hasOnlyElementsOfType(ClosedException.class);
        assertThat(oneOfEach(numbers))
                .extracting(FailedCallTest::failureOf)
                .hasOnlyElementsOfType(ClosedException.class);
    }

    @Test
    void callersAreWokenBeforeTheListenerIsTold() {
        List<CompletableFuture<Long>> calls = new ArrayList<>();
        List<Boolean> doneWhenTold = new ArrayList<>();
        IdGenerator watched = builder.listener(
                        event -> doneWhenTold.add(calls.get(0).isDone()))
                .build()
                .generator("order");
        store.hold(true);
        calls.add(watched.nextIdAsync());

        store.next().fail(new UnavailableException("down"));
        advance(Duration.ofMillis(100));
        store.next().finish();

        assertThat(doneWhenTold).as("at the failure, and at the recovery").containsExactly(false, true);
    }

    @Test
    void aCallWaitsOutAPauseWithSteadyRetriesAndNoEvent() {
        IdGenerator patient = builder.callTimeout(Duration.ofSeconds(8)).build().generator("order");
        store.hold(true);
        CompletableFuture<Long> call = patient.nextIdAsync();

        for (int retry = 0; retry < 50; retry++) {
            assertThat(store.waiting()).isOne();
            store.next().fail(paused());
            advance(Duration.ofMillis(100));
        }
        store.next().finish();

        assertThat(call).isCompletedWithValue(1L);
        assertThat(events).isEmpty();
    }

    @Test
    void aCallThatTimesOutInAPauseSaysWhy() {
        store.hold(true);
        CompletableFuture<Long> call = ids.nextIdAsync();
        store.next().fail(paused());

        advance(Duration.ofSeconds(1));

        assertThat(failureOf(call)).isInstanceOfSatisfying(UnavailableException.class, failure -> {
            assertThat(failure.reason()).contains(IdException.Reason.PAUSED);
            assertThat(failure.isRetryable()).isTrue();
            assertThat(failure).hasMessageEndingWith("The database is pausing. Retry.");
        });
    }

    @Test
    void aPrefetchThatACloseCutsShortIsNotReported() {
        singly(ids, 9);
        store.hold(true);
        ids.nextId();

        allocator.close();
        store.next().fail(new UnavailableException("The connection was closed."));

        assertThat(events).isEmpty();
    }

    @Test
    void aPollThatFailsIsReportedAndSoIsItsRecovery() {
        ids.nextId();
        store.hold(true);
        advance(Duration.ofSeconds(10));

        while (store.waiting() > 0) {
            store.next().fail(new UnavailableException("down"));
        }
        store.hold(false);
        advance(Duration.ofSeconds(10));

        assertThat(events)
                .filteredOn(event -> event.message().contains("settings"))
                .extracting(IdEvent::code)
                .containsExactly(IdEvent.Code.DATABASE_FAILING, IdEvent.Code.DATABASE_RECOVERED);
        assertThat(buffered(allocator, "order")).isEqualTo(99);
    }

    private List<CompletableFuture<?>> oneOfEach(NumberGenerator numbers) {
        return List.of(ids.nextIdAsync(), ids.nextIdsAsync(2), numbers.nextAsync(), numbers.nextAsync(2));
    }

    private static IdException paused() {
        return new UnavailableException(IdException.Reason.PAUSED, "The database is pausing.", "Retry.", null);
    }

    private static Throwable failureOf(CompletableFuture<?> call) {
        return call.handle((result, thrown) -> thrown).getNow(null);
    }

    private void advance(Duration duration) {
        time.advance(duration.toNanos());
    }
}
