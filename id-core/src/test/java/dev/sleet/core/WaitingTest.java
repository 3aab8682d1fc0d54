package dev.sleet.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.internal.Timeline;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What an interrupt does to a wait on real time. */
class WaitingTest {
    /** Four IDs a millisecond, so that a million take minutes. */
    private final IdGenerator ids = SnowflakeIdGenerator.builder()
            .workerId(1)
            .layout(new IdLayout(IdLayout.DEFAULT.epoch(), 41, 4, 2, 0))
            .clock(InstantSource.fixed(TestTime.START))
            .build();

    @AfterEach
    void clearFlag() {
        Thread.interrupted();
    }

    @Test
    void anInterruptedThreadGetsAnIdThatNeedsNoWait() {
        Thread.currentThread().interrupt();

        assertThat(ids.nextId()).isPositive();
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void anInterruptEndsALongBatchKeepsTheFlagAndLeavesTheGeneratorWorking() {
        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> ids.nextIds(IdGenerator.MAX_BATCH))
                .isInstanceOfSatisfying(UnavailableException.class, e -> {
                    assertThat(e.reason()).contains(IdException.Reason.INTERRUPTED);
                    assertThat(e.isRetryable()).isFalse();
                });

        assertThat(Thread.interrupted()).isTrue();
        assertThat(ids.nextIds(20)).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void theWaitOfACloseOutlastsAnInterruptAndKeepsTheFlag() {
        CompletableFuture<Boolean> lastWrite = new CompletableFuture<>();
        Timeline.system().runAfter(Duration.ofMillis(20).toNanos(), () -> lastWrite.complete(true));
        Thread.currentThread().interrupt();

        Timeline.system().awaitUninterruptibly(lastWrite, Duration.ofMinutes(1).toNanos());

        assertThat(lastWrite).isDone();
        assertThat(Thread.interrupted()).isTrue();
    }
}
