package dev.sleet.server.internal.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdEvent;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class HistoryTest {
    @Test
    void anEventThatTwoSourcesTellIsListedOnceButOneThatRecursIsListedAgain() {
        AtomicLong nanoTime = new AtomicLong();
        History history = new History(nanoTime::get);
        IdEvent restart = new IdEvent(IdEvent.Code.DATABASE_RESTARTED, IdEvent.DATABASE, "It has restarted.");

        history.onEvent(restart);
        history.onEvent(restart);
        nanoTime.addAndGet(Duration.ofMinutes(1).toNanos());
        history.onEvent(restart);

        assertThat(history.recent().events())
                .extracting(History.Raised::at)
                .containsExactly(Duration.ZERO, Duration.ofMinutes(1));
    }
}
