package dev.sleet.server.internal.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.admin.Guard;
import dev.sleet.admin.Namespace;
import dev.sleet.admin.Overview;
import dev.sleet.core.IdEvent;
import dev.sleet.core.IdEvent.Code;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.AllocatorStatus;
import dev.sleet.segment.AllocatorStatus.FailingKey;
import dev.sleet.segment.GuardStatus;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.ManualTime;
import dev.sleet.server.internal.status.Verdict.Finding;
import dev.sleet.server.internal.status.Verdict.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class VerdictTest {
    private final AtomicLong nanoTime = new AtomicLong();
    private final History history = new History(nanoTime::get);
    private final ManualTime time = ManualTime.startingAt(Instant.parse("2030-01-01T00:00:00Z"));
    private final IdDatabase db = IdDatabase.inMemory(time);
    private final HybridIdGenerator ids =
            HybridIdGenerator.builder(db).listener(history).build();
    private final List<FailingKey> failingKeys = new ArrayList<>();

    private Overview overview;

    @AfterEach
    void close() {
        db.close();
    }

    @Test
    void aClockFaultIsAWarningForAsLongAsItLasts() {
        assertThat(verdict().level()).isEqualTo(Level.OK);

        time.stepWallClock(Duration.ofHours(-1));
        time.advance(Duration.ofSeconds(15));
        assertThat(verdict().level()).isEqualTo(Level.WARNING);
        assertThat(verdict().findings()).singleElement().satisfies(finding -> {
            assertThat(finding.code()).isEqualTo(Code.CLOCK_DISTRUSTED);
            assertThat(finding.text()).contains("behind the database's");
        });

        time.stepWallClock(Duration.ofHours(1));
        time.advance(Duration.ofSeconds(15));
        assertThat(verdict().findings()).isEmpty();
    }

    @Test
    void aPassingEventFadesAndLostWritesStayOnTop() {
        raise(Code.DATABASE_CHANGED);
        raise(Code.LOST_WRITES);
        for (int i = 0; i < 500; i++) {
            raise(Code.MODE_CHANGED);
        }
        assertThat(verdict().findings())
                .extracting(Finding::code)
                .containsExactly(Code.LOST_WRITES, Code.DATABASE_CHANGED);
        assertThat(history.recent().events()).hasSize(100);

        nanoTime.addAndGet(Duration.ofMinutes(16).toNanos());

        assertThat(verdict().findings()).extracting(Finding::code).containsExactly(Code.LOST_WRITES);
        assertThat(verdict().level()).isEqualTo(Level.CRITICAL);
    }

    @Test
    void anOutageEndsWithItsRecovery() {
        raise(Code.DATABASE_FAILING);
        assertThat(verdict().findings()).extracting(Finding::code).containsExactly(Code.DATABASE_FAILING);

        raise(Code.DATABASE_RECOVERED);
        assertThat(verdict().level()).isEqualTo(Level.OK);
    }

    @Test
    void failingKeysAreCriticalAndSummedUpButAClientsTypoIsNeither() {
        failingKeys.add(new FailingKey("typo", AllocatorStatus.Cause.UNKNOWN_KEY, "No such key."));
        assertThat(verdict().level()).isEqualTo(Level.OK);

        for (int i = 0; i < 10; i++) {
            failingKeys.add(new FailingKey("key" + i, AllocatorStatus.Cause.UNAVAILABLE, "No answer."));
        }
        assertThat(verdict().level()).isEqualTo(Level.CRITICAL);
        assertThat(verdict().findings())
                .hasSize(4)
                .last()
                .extracting(Finding::text)
                .asString()
                .contains("7 more");
    }

    @Test
    void aGeneratorThatCannotIssueIsCritical() {
        ids.close();

        assertThat(verdict().level()).isEqualTo(Level.CRITICAL);
        assertThat(verdict().headline()).contains("cannot issue");
    }

    @Test
    void theFleetsFaultsComeWithTheirCodesAndAreNotSaidTwice() {
        Instant now = time.wallClock().instant();
        Namespace.Worker skewed =
                new Namespace.Worker(1, "host-1", Duration.ofSeconds(-5), Duration.ZERO, Duration.ZERO);
        Namespace namespace = new Namespace(
                "default", ids.layout(), 992, now.plusSeconds(60), 1, now.plusSeconds(900), List.of(skewed));
        Guard guard = new Guard(GuardStatus.State.SUSPENDED, 3, now, false, List.of("a", "b", "c", "d"));
        overview = new Overview(now, List.of(namespace), guard, null, List.of("sync_binlog=0"), List.of());
        raise(Code.LANE_AHEAD);

        assertThat(verdict().level()).isEqualTo(Level.CRITICAL);
        assertThat(verdict().findings())
                .extracting(Finding::code)
                .containsExactly(
                        Code.DATABASE_KEEPS_CHANGING,
                        Code.LANE_AHEAD,
                        Code.KEY_UNCOVERED,
                        Code.DATABASE_NOT_DURABLE,
                        Code.CLOCK_SKEW,
                        Code.NO_FREE_WORKER);
        assertThat(verdict().findings().get(2).text()).endsWith("a, b, c and more.");
    }

    private void raise(Code code) {
        history.onEvent(new IdEvent(code, IdEvent.DATABASE, "It happened."));
    }

    private Verdict verdict() {
        return Verdict.of(new Snapshot(
                ids.namespace(),
                ids.layout(),
                false,
                ids.status(),
                db.status(),
                failingKeys,
                history.recent(),
                overview,
                Duration.ZERO,
                null));
    }
}
