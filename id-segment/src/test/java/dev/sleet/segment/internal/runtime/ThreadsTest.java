package dev.sleet.segment.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The real threads behind timers and transactions. A test that fails here hangs until the suite's timeout. */
class ThreadsTest {
    private static final long A_DAY_NANOS = Duration.ofDays(1).toNanos();

    private final ThreadScheduler scheduler = new ThreadScheduler();
    private final Workers workers = new Workers(new DaemonThreads().named("test"), 3);

    @AfterEach
    void close() {
        scheduler.close();
        workers.close();
    }

    @Test
    void aTimerGoesOnAfterItsTaskThrowsAnErrorOrLeavesAnInterrupt() throws InterruptedException {
        CountDownLatch runs = new CountDownLatch(3);

        Future<?> timer = scheduler.repeat(1_000, () -> {
            runs.countDown();
            Thread.currentThread().interrupt();
            throw new StackOverflowError();
        });

        runs.await();
        assertThat(timer).isNotDone();
    }

    @Test
    void aSoonerTimerOvertakesALaterOneAndACancelledOneNeverRuns() throws Exception {
        CompletableFuture<Boolean> release = new CompletableFuture<>();
        CompletableFuture<String> first = new CompletableFuture<>();
        Future<?> later = scheduler.once(A_DAY_NANOS, () -> first.complete("later"));
        Future<?> unused = scheduler.once(0, release::join);
        scheduler.once(0, () -> first.complete("cancelled")).cancel(false);
        Future<?> sooner = scheduler.once(1_000, () -> first.complete("sooner"));

        release.complete(true);
        sooner.get();

        assertThat(first).isCompletedWithValue("sooner");
        assertThat(later).isNotDone();
    }

    @Test
    void aTaskThatThrowsAnErrorFailsItsOwnFutureAndNoOther() {
        CompletableFuture<Integer> failed = workers.submit(() -> {
            Thread.currentThread().interrupt();
            throw new OutOfMemoryError("for a moment");
        });

        assertThatThrownBy(failed::join).hasCauseInstanceOf(OutOfMemoryError.class);
        assertThat(workers.submit(Thread::interrupted).join()).isFalse();
    }

    @Test
    void aKeptThreadOutlastsItsIdleTimeAndEndsAtTheClose() throws InterruptedException {
        Workers impatient = new Workers(new DaemonThreads().named("test"), 1, Duration.ZERO);
        impatient.keepOneThread();
        Thread kept = impatient.submit(Thread::currentThread).join();

        await().until(() -> kept.getState() == Thread.State.WAITING);
        assertThat(impatient.submit(Thread::currentThread).join()).isSameAs(kept);
        impatient.close();
        kept.join();
    }

    @Test
    void tasksRunSideBySideOnNoMoreThreadsThanTheLimit() {
        CountDownLatch three = new CountDownLatch(3);

        List<CompletableFuture<Thread>> tasks = IntStream.range(0, 20)
                .mapToObj(i -> workers.submit(() -> {
                    three.countDown();
                    three.await();
                    return Thread.currentThread();
                }))
                .toList();

        assertThat(tasks.stream().map(CompletableFuture::join).distinct()).hasSize(3);
    }
}
