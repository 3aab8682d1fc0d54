package dev.sleet.core.internal.cursor;

import static dev.sleet.core.internal.cursor.Cursor.NO_ID;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdLayout;
import dev.sleet.core.internal.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the cursor does with no guide, and the line of threads that wait at it. */
class CursorTest {
    private static final IdLayout LAYOUT = IdLayout.DEFAULT;
    private static final long START = Instant.parse("2026-03-01T00:00:00Z").toEpochMilli();
    private static final long WORKER_SEVEN = 7L << LAYOUT.sequenceBits();
    private static final Duration TIMEOUT = Duration.ofSeconds(1);

    private final AtomicLong wall = new AtomicLong(START);
    private final Cursor cursor = new Cursor(new CursorSettings(
                    LAYOUT, () -> Instant.ofEpochMilli(wall.get()), Timeline.system(), Duration.ZERO, TIMEOUT))
            .startAt(START);

    @ParameterizedTest
    @CsvSource({"9, false", "10, true", "20, true", "21, false"})
    void itOpensAMillisecondByItselfOnlyWithinTheWindow(long millis, boolean opens) {
        cursor.follow(new Window(WORKER_SEVEN, START + 10, START + 20, 0, Long.MAX_VALUE));
        wall.addAndGet(millis);

        long id = cursor.tryNextId();

        assertThat(id != NO_ID).isEqualTo(opens);
        if (opens) {
            assertThat(LAYOUT.decode(id).worker()).isEqualTo(7);
            assertThat(LAYOUT.decode(id).time().toEpochMilli()).isEqualTo(wall.get());
            assertThat(cursor.tryNextId()).isEqualTo(id + 1);
        }
    }

    @Test
    void itIssuesNothingBeforeAWindowAfterItIsShutOrOnceClosed() {
        assertThat(cursor.tryNextId()).isEqualTo(NO_ID);
        long id = openFirstMillisecond();
        cursor.follow(Window.SHUT);
        wall.incrementAndGet();
        assertThat(cursor.tryNextId()).isEqualTo(NO_ID);

        cursor.close();

        assertThat(openFirstMillisecond()).isEqualTo(NO_ID);
        wall.set(START);
        assertThat(cursor.tryNextId()).isEqualTo(NO_ID);
        assertThat(cursor.last()).isEqualTo(id);
    }

    @Test
    void itNeverCountsIntoAnotherWorkersIds() {
        openFirstMillisecond();

        cursor.takeRun(new long[10_000], 0);

        assertThat(cursor.tryNextId()).isEqualTo(NO_ID);
        assertThat(cursor.last() & ((1 << 22) - 1)).isEqualTo(WORKER_SEVEN | 4_095);
    }

    @Test
    void theLeaderDrawsForOverdueFollowersAndPassesTheLeadToTheNext() throws InterruptedException {
        WaitingLine line = new WaitingLine(cursor, TIMEOUT);
        long later = TIMEOUT.toNanos() / 2;
        assertThat(line.leadOrFollow(null, 0)).isNull();
        WaitingLine.Place overdue = joinFromAnotherThread(line, 0);
        assertThat(line.leadOrFollow(null, later)).isNull();
        WaitingLine.Place next = joinFromAnotherThread(line, later);
        WaitingLine.Place last = joinFromAnotherThread(line, later);

        long leadersId = openFirstMillisecond();
        line.serveOverdue(later);
        line.leave(null, later);

        assertThat(overdue.turn()).isCompletedWithValue(leadersId + 1);
        assertThat(next.turn()).isCompletedWithValue(NO_ID);
        assertThat(last.turn()).isNotDone();
        assertThat(line.hasLeader(later)).isTrue();
    }

    @Test
    void aLeaderThatFallsSilentIsReplaced() throws InterruptedException {
        WaitingLine line = new WaitingLine(cursor, TIMEOUT);
        long later = TIMEOUT.toNanos() / 10;
        assertThat(line.leadOrFollow(null, 0)).isNull();

        assertThat(joinFromAnotherThread(line, later)).isNull();
        assertThat(line.leadOrFollow(null, later)).isNotNull();
    }

    private long openFirstMillisecond() {
        cursor.follow(new Window(WORKER_SEVEN, START, Long.MAX_VALUE, 0, Long.MAX_VALUE));
        return cursor.tryNextId();
    }

    private static WaitingLine.Place joinFromAnotherThread(WaitingLine line, long nanos) throws InterruptedException {
        WaitingLine.Place[] place = new WaitingLine.Place[1];
        Thread thread = new Thread(() -> place[0] = line.leadOrFollow(null, nanos));
        thread.start();
        thread.join();
        return place[0];
    }
}
