package dev.sleet.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs a buffer on simulated time. A value is its time in milliseconds times a million, plus a sequence number. */
class BufferTest {
    private static final long PER_MILLISECOND = 1_000_000;

    private record Task(long dueNanos, Runnable work) {}

    private final Queue<Task> tasks = new PriorityBlockingQueue<>(8, Comparator.comparingLong(Task::dueNanos));
    private final SleetClientException down = new SleetClientException("It is down.", true);
    private long nanos;
    private @Nullable RuntimeException fault;
    private int longestReply = Integer.MAX_VALUE;
    private long nextValue;
    private long granted;
    private int requests;
    private long last = -1;

    private final Logger log = Logger.getLogger("dev.sleet.client");
    private final List<String> warnings = new ArrayList<>();

    @BeforeEach
    void collectWarnings() {
        log.setFilter(entry -> {
            warnings.add(entry.getMessage());
            return false;
        });
    }

    @AfterEach
    void restoreTheLog() {
        log.setFilter(null);
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "true, 5", "true, 6", "true, 11", "false, 1", "false, 14", "false, 15", "false, 16"})
    void aThousandASecondLastThroughAnOutageOf28Seconds(boolean expires, int startSecond) {
        Buffer buffer = started(expires);
        draw(buffer, startSecond * 1_000, 1);

        fault = down;
        draw(buffer, 28_000, 1);
        fault = null;
        draw(buffer, 30_000, 1);

        assertThat(requests).isBetween(10, 400);
        assertThat(warnings).singleElement().asString().contains("left in memory", "It is down.");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100, 5_999, 60_000})
    void whileAServerAnswersNoIdIsOld(int millisBetweenCalls) {
        Buffer buffer = started(true);

        assertThat(draw(buffer, Math.max(20, 60_000 / millisBetweenCalls), millisBetweenCalls))
                .isLessThanOrEqualTo(6_001);
    }

    @Test
    void oldIdsServeInAnOutageAndNewOnesWithinASecondOfItsEnd() {
        Buffer buffer = started(true);
        draw(buffer, 2_000, 1);

        fault = down;
        assertThat(draw(buffer, 20_000, 1)).isGreaterThan(15_000);
        fault = null;
        pass(1_000);

        assertThat(draw(buffer, 100, 1)).isLessThan(2_000);
    }

    @Test
    void afterAPauseOfTheProcessACallWaitsForANewId() {
        Buffer buffer = started(true);
        nanos += MILLISECONDS.toNanos(30_000);

        assertThat(waitingCall(buffer).join() / PER_MILLISECOND).isEqualTo(30_000);
    }

    @Test
    void afterAPauseIntoAnOutageACallGetsAnOldId() {
        Buffer buffer = started(true);
        nanos += MILLISECONDS.toNanos(30_000);
        fault = down;

        assertThat(waitingCall(buffer).join() / PER_MILLISECOND).isZero();
    }

    @Test
    void aShortReplyJustBeforeAnOutageDoesNotCostTheAgingIds() {
        Buffer buffer = started(true);
        draw(buffer, 1_000, 1);
        longestReply = 1;
        nanos += MILLISECONDS.toNanos(6_500);
        for (int before = requests; requests == before; ) {
            tasks.remove().work().run();
        }

        fault = down;
        assertThat(draw(buffer, 25_000, 1)).isGreaterThan(25_000);
    }

    @Test
    void aQuietKeyTakesFewValuesAndAnIdleOneNone() {
        Buffer buffer = started(false);
        assertThat(granted).isEqualTo(10);

        draw(buffer, 100, 60_000);

        assertThat(granted).isBetween(101L, 150L);
        assertThat(tasks).isEmpty();
    }

    @Test
    void aRefusalEndsTheWaitIsNotRepeatedUnaskedAndIsNotRemembered() {
        Buffer buffer = buffer(false, Duration.ofMinutes(5));
        fault = new SleetClientException("There is no such key.", false);

        assertThatThrownBy(waitingCall(buffer)::join).cause().hasMessage("Got no values. There is no such key.");
        assertThat(tasks).isEmpty();

        fault = null;
        assertThat(waitingCall(buffer).join()).isZero();
    }

    @Test
    void anUnexpectedFailureDoesNotEndTheRefills() {
        Buffer buffer = started(true);
        fault = new IllegalStateException("no more threads");
        pass(10_000);
        fault = null;
        pass(1_000);

        assertThat(draw(buffer, 1, 1)).isLessThan(2_000);
    }

    @Test
    void aWaitEndsAtItsDeadlineOnAnInterruptAndOnClose() {
        assertThatThrownBy(buffer(true, Duration.ofMillis(5))::next)
                .hasMessageContaining("within 5 ms")
                .matches(e -> ((SleetClientException) e).isRetryable());

        Thread.currentThread().interrupt();
        assertThatThrownBy(buffer(true, Duration.ofMinutes(5))::next).hasMessageContaining("interrupted");
        assertThat(Thread.interrupted()).isTrue();

        tasks.clear();
        Buffer buffer = buffer(true, Duration.ofMinutes(5));
        CompletableFuture<Long> call = CompletableFuture.supplyAsync(buffer::next);
        await().atMost(LocalServer.PATIENCE).until(() -> !tasks.isEmpty());
        buffer.close();
        assertThatThrownBy(call::join).hasMessageContaining("closed");
    }

    /** Returns a buffer after its first call. A later call that had to wait for a refill would fail. */
    private Buffer started(boolean expires) {
        Buffer buffer = buffer(expires, Duration.ofSeconds(30));
        last = waitingCall(buffer).join();
        return buffer;
    }

    private Buffer buffer(boolean expires, Duration timeout) {
        return new Buffer(
                "values",
                expires,
                this::grant,
                (work, delay) -> tasks.add(new Task(nanos + delay, work)),
                () -> nanos,
                timeout);
    }

    /** Makes a call on another thread, and runs the background work only once that call waits. */
    private CompletableFuture<Long> waitingCall(Buffer buffer) {
        CompletableFuture<Long> call = new CompletableFuture<>();
        Thread caller = new Thread(() -> call.completeAsync(buffer::next, Runnable::run));
        caller.start();
        await().atMost(LocalServer.PATIENCE)
                .pollInterval(Duration.ofMillis(2))
                .until(() -> call.isDone() || caller.getState() == Thread.State.TIMED_WAITING);
        pass(0);
        call.handle((value, failure) -> value).join();
        return call;
    }

    /** Checks that the values rise, and returns the greatest age among them in milliseconds. */
    private long draw(Buffer buffer, int calls, int millisBetween) {
        long greatestAge = 0;
        for (int i = 0; i < calls; i++) {
            pass(millisBetween);
            long value = buffer.next();
            assertThat(value).isGreaterThan(last);
            last = value;
            greatestAge = Math.max(greatestAge, NANOSECONDS.toMillis(nanos) - value / PER_MILLISECOND);
        }
        return greatestAge;
    }

    private void pass(long millis) {
        long end = nanos + MILLISECONDS.toNanos(millis);
        while (!tasks.isEmpty() && tasks.element().dueNanos() <= end) {
            Task task = tasks.remove();
            nanos = Math.max(nanos, task.dueNanos());
            task.work().run();
        }
        nanos = end;
    }

    private List<Run> grant(int wanted) {
        requests++;
        if (fault != null) {
            throw fault;
        }
        int count = Math.min(wanted, longestReply);
        long first = Math.max(nextValue, NANOSECONDS.toMillis(nanos) * PER_MILLISECOND);
        nextValue = first + 2L * count;
        granted += count;
        return List.of(new Run(first, count, 2));
    }
}
