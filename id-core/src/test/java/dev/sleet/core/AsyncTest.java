package dev.sleet.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AsyncTest {
    /** Four IDs a millisecond, of which the first millisecond has three left. */
    private static final IdLayout TINY = new IdLayout(IdLayout.DEFAULT.epoch(), 41, 4, 2, 0);

    private final TestTime time = new TestTime();
    private final IdGenerator ids = time.builder().layout(TINY).build();

    @AfterEach
    void noCallSlept() {
        assertThat(time.slept()).isZero();
    }

    @Test
    void aCallCompletesAtOnceWhileTheMillisecondHasRoom() {
        assertThat(ids.nextIdAsync()).isCompleted();
        assertThat(ids.nextIdsAsync(2)).isCompletedWithValueMatching(batch -> batch.length == 2);
        assertThat(ids.nextIdsAsync(0)).isCompletedWithValueMatching(batch -> batch.length == 0);
        assertThatIllegalArgumentException().isThrownBy(() -> ids.nextIdsAsync(-1));
    }

    @Test
    void callsBeyondTheLayoutsRateCompleteInOrderAsTimePasses() {
        List<CompletableFuture<Long>> calls = start(11);

        assertThat(calls).filteredOn(CompletableFuture::isDone).hasSize(3);
        time.pass(1);
        assertThat(calls).filteredOn(CompletableFuture::isDone).hasSize(7);
        time.pass(1);
        assertThat(calls.stream().map(call -> call.getNow(0L))).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void aBatchThatMakesProgressOutlastsTheTimeoutAndHoldsUpNoOtherCall() {
        CompletableFuture<long[]> batch = ids.nextIdsAsync(12_000);
        CompletableFuture<Long> single = ids.nextIdAsync();

        time.pass(2);
        assertThat(single).isCompleted();
        time.pass(3_000);
        assertThat(batch.getNow(new long[0])).hasSize(12_000).isSorted().doesNotContain(single.join());
    }

    @Test
    void callsWhoseTurnDoesNotComeFailRetryablyAtTheTimeout() {
        List<CompletableFuture<Long>> calls = start(5_000);

        time.pass(1_000);
        assertThat(calls).noneMatch(CompletableFuture::isCompletedExceptionally);
        time.pass(1);

        assertThat(calls).allMatch(CompletableFuture::isDone);
        assertFails(calls.get(4_999), UnavailableException.class, "demand is above");
    }

    @Test
    void aPauseOfTheProcessFailsNoWaitingCall() {
        List<CompletableFuture<Long>> calls = start(100);

        time.pause(5_000);
        time.pass(50);

        assertThat(calls).allSatisfy(call -> assertThat(call).isCompleted());
    }

    @Test
    void aCancelledCallTakesNoId() {
        List<CompletableFuture<Long>> calls = start(100);
        calls.subList(3, 99).forEach(call -> call.cancel(false));

        time.pass(1);

        assertThat(calls.get(99)).isCompleted();
    }

    @Test
    void theQueueIsBounded() {
        List<CompletableFuture<Long>> calls = start(100_004);

        assertThat(calls.get(100_002)).isNotDone();
        assertFails(calls.get(100_003), UnavailableException.class, "100000 asynchronous calls");
    }

    @Test
    void theStrictPolicyWaitsOutASmallRollbackAndRefusesALargerOne() {
        long first = ids.nextId();
        time.stepWallClock(-3);

        CompletableFuture<Long> waiting = ids.nextIdAsync();
        assertThat(waiting).isNotDone();
        time.pass(3);
        assertThat(waiting.getNow(0L)).isGreaterThan(first);

        time.stepWallClock(-50);
        assertFails(ids.nextIdAsync(), ClockException.class, "behind by 50 ms");
    }

    @Test
    void aCallbackReceivesTheFailureUnwrappedWhicheverGeneratorFails() {
        IdGenerator spent = IdGenerator.sequential(Long.MAX_VALUE);
        spent.nextId();
        time.stepWallClock(-50);

        assertThat(List.of(spent.nextIdAsync(), spent.nextIdsAsync(2), ids.nextIdAsync(), ids.nextIdsAsync(2)))
                .extracting(call -> call.handle((result, thrown) -> thrown).join())
                .hasOnlyElementsOfType(IdException.class);
    }

    private List<CompletableFuture<Long>> start(int calls) {
        return Stream.generate(ids::nextIdAsync).limit(calls).toList();
    }

    private static void assertFails(CompletableFuture<?> call, Class<? extends IdException> type, String words) {
        assertThat(call)
                .failsWithin(Duration.ZERO)
                .withThrowableOfType(ExecutionException.class)
                .withCauseInstanceOf(type)
                .withMessageContaining(words);
    }
}
