package dev.sleet.hybrid;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.ClosedException;
import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.hybrid.FaultyStore.Link;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** On virtual time, a call that waited would move the clock. So each is checked to take no time at all. */
class AsyncTest extends Rig {

    @Test
    void aCallCompletesAtOnceFromMemoryEvenInARollback() {
        start();
        store.link = Link.SILENT;
        assertThat(atOnce(ids::nextIdAsync)).isCompletedWithValue(last + 1);

        stepWall(-HOUR);

        assertThat(atOnce(() -> ids.nextIdsAsync(10_000)).getNow(new long[0]))
                .hasSize(10_000)
                .isSorted();
    }

    @Test
    void withNothingInMemoryItCompletesOnTheReply() {
        useUpTheSegment(Link.UP);

        CompletableFuture<Long> call = atOnce(ids::nextIdAsync);

        pass(249);
        assertThat(call).isNotDone();
        pass(1);
        assertThat(call.getNow(0L)).isGreaterThan(last);
    }

    @Test
    void inAnOutageEachCallFailsAtItsOwnDeadlineWithTheCause() {
        useUpTheSegment(Link.DOWN);
        CompletableFuture<Long> first = atOnce(ids::nextIdAsync);
        pass(400);
        CompletableFuture<long[]> second = atOnce(() -> ids.nextIdsAsync(3));

        pass(599);
        assertThat(first).isNotDone();
        pass(1);
        assertFails(first, UnavailableException.class, FaultyStore.REFUSAL);
        assertThat(second).isNotDone();
        pass(400);
        assertFails(second, UnavailableException.class, FaultyStore.REFUSAL);
        assertThat(ids.status().failedCalls()).isEqualTo(2);
    }

    @Test
    void whileTheClockIsDoubtedItCompletesWhenTheDoubtEnds() {
        start();
        store.link = Link.SILENT;
        stepWall(HOUR);

        CompletableFuture<Long> call = atOnce(ids::nextIdAsync);

        pass(499);
        assertThat(call).isNotDone();
        pass(1);
        assertThat(errorOf(ids.layout().decode(call.getNow(0L)))).isZero();
    }

    @Test
    void closingFailsTheWaitingCallsAndLaterOnes() {
        useUpTheSegment(Link.DOWN);
        CompletableFuture<Long> waiting = atOnce(ids::nextIdAsync);

        ids.close();

        assertFails(waiting, ClosedException.class, "closed");
        assertFails(ids.nextIdAsync(), ClosedException.class, "closed");
    }

    private void useUpTheSegment(Link link) {
        start(builder -> builder.segmentsOnly(true));
        store.link = link;
        store.delayMillis = 250;
        next(ids.status().idsBuffered());
    }

    private <T> T atOnce(Supplier<T> call) {
        long before = time.nanoTime();
        T result = call.get();
        assertThat(time.nanoTime()).isEqualTo(before);
        return result;
    }

    private static void assertFails(CompletableFuture<?> call, Class<? extends IdException> type, String words) {
        assertThat(call)
                .failsWithin(Duration.ZERO)
                .withThrowableOfType(ExecutionException.class)
                .withCauseInstanceOf(type)
                .withMessageContaining(words);
    }
}
