package dev.sleet.core.internal;

import static dev.sleet.core.IdEvent.Code.CLOCK_RECOVERED;
import static dev.sleet.core.IdEvent.Code.CLOCK_ROLLBACK;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdListener;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class EventsTest {
    private final BlockingQueue<IdEvent.Code> heard = new LinkedBlockingQueue<>();
    private final List<IdEvent.Code> counted = new CopyOnWriteArrayList<>();
    private final List<String> lines = new CopyOnWriteArrayList<>();

    static Stream<Throwable> failures() {
        return Stream.of(new IOException("checked"), new OutOfMemoryError("pretended"), new StackOverflowError());
    }

    @ParameterizedTest
    @MethodSource("failures")
    void aListenerThatThrowsIsLoggedAndHearsTheNextEvent(Throwable failure) throws InterruptedException {
        Events events = eventsFor(event -> {
            heard.add(event.code());
            throwUnchecked(failure);
        });

        events.raise(CLOCK_ROLLBACK, "worker=7", "back");
        events.raise(CLOCK_RECOVERED, "worker=7", "right");

        assertThat(heard.poll(1, MINUTES)).isEqualTo(CLOCK_ROLLBACK);
        assertThat(heard.poll(1, MINUTES)).isEqualTo(CLOCK_RECOVERED);
        assertThat(lines).contains("The listener failed on CLOCK_ROLLBACK");
    }

    @ParameterizedTest
    @MethodSource("failures")
    void aLogThatThrowsKeepsNothingFromTheListener(Throwable failure) throws InterruptedException {
        Events.Log broken = (severity, line, cause) -> throwUnchecked(failure);

        new Events(event -> heard.add(event.code()), broken, counted::add, Timeline.system())
                .raise(CLOCK_ROLLBACK, "worker=7", "back");

        assertThat(heard.poll(1, MINUTES)).isEqualTo(CLOCK_ROLLBACK);
    }

    @Test
    void aBlockedListenerHoldsNobodyUpAndMissesOnlyWhatPassesTheLimit() throws InterruptedException {
        CompletableFuture<Boolean> unblocked = new CompletableFuture<>();
        Events events = eventsFor(event -> {
            heard.add(event.code());
            unblocked.join();
        });
        events.raise(CLOCK_ROLLBACK, "worker=7", "back");
        assertThat(heard.poll(1, MINUTES)).isEqualTo(CLOCK_ROLLBACK);

        for (int i = 0; i < 1_001; i++) {
            events.raise(CLOCK_RECOVERED, "worker=7", "right");
        }

        assertThat(counted).hasSize(1_002);
        assertThat(lines).containsOnlyOnce("The listener is blocked, and will not hear of CLOCK_RECOVERED");
        unblocked.complete(true);
        for (int i = 0; i < 1_000; i++) {
            assertThat(heard.poll(1, MINUTES)).isEqualTo(CLOCK_RECOVERED);
        }
    }

    private Events eventsFor(IdListener listener) {
        return new Events(listener, (severity, line, cause) -> lines.add(line), counted::add, Timeline.system());
    }

    /** Throws a checked exception without declaring it, as Kotlin code can. */
    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void throwUnchecked(Throwable failure) throws T {
        throw (T) failure;
    }
}
