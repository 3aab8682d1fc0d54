package dev.sleet.admin;

import static dev.sleet.admin.Finding.Level.CRITICAL;
import static dev.sleet.admin.Finding.Level.WARNING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sleet.core.ExhaustedException;
import dev.sleet.core.IdEvent;
import dev.sleet.core.IdEvent.Code;
import dev.sleet.core.UnknownKeyException;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.AllocatorStatus;
import dev.sleet.segment.AllocatorStatus.FailingKey;
import dev.sleet.segment.GuardStatus;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.ManualTime;
import dev.sleet.segment.SegmentAllocator;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FindingsTest {
    private final AtomicLong nanoTime = new AtomicLong();
    private final RecentEvents events = new RecentEvents(nanoTime::get);
    private final ManualTime time = ManualTime.startingAt(Instant.parse("2030-01-01T00:00:00Z"));
    private final IdDatabase db = IdDatabase.inMemory(time);
    private final IdAdmin admin = IdAdmin.of(db);
    private final HybridIdGenerator ids =
            HybridIdGenerator.builder(db).listener(events).build();
    private final SegmentAllocator keys =
            SegmentAllocator.builder(db).autoCreateKeys(false).listener(events).build();

    @AfterEach
    void close() {
        db.close();
    }

    @Test
    void aClockFaultIsOneWarningForAsLongAsItLasts() {
        assertThat(withFleet()).isEmpty();

        time.stepWallClock(Duration.ofHours(-1));
        time.advance(Duration.ofSeconds(15));
        assertThat(withFleet())
                .extracting(Finding::level, Finding::code, Finding::text)
                .containsExactly(
                        tuple(WARNING, Code.CLOCK_DISTRUSTED, "This process's clock is 1 h behind the database's."));
        assertThat(admin.overview().warnings()).singleElement().asString().contains("1 h behind");

        time.stepWallClock(Duration.ofHours(1));
        time.advance(Duration.ofSeconds(15));
        assertThat(withFleet()).isEmpty();
    }

    @Test
    void aPassingEventFadesAndLostWritesStayOnTop() {
        raise(Code.DATABASE_CHANGED);
        raise(Code.LOST_WRITES);
        raise(Code.MODE_CHANGED);
        assertThat(withFleet()).extracting(Finding::code).containsExactly(Code.LOST_WRITES, Code.DATABASE_CHANGED);

        nanoTime.addAndGet(Duration.ofMinutes(16).toNanos());

        assertThat(withFleet())
                .extracting(Finding::level, Finding::text)
                .containsExactly(tuple(CRITICAL, "Lost writes, 16 min ago."));
    }

    @Test
    void anEventGoesWhenTheDatabaseShowsThatItsCauseHas() {
        raise(Code.LANE_AHEAD);

        assertThat(ofProcess().list()).extracting(Finding::code).containsExactly(Code.LANE_AHEAD);
        assertThat(withFleet()).isEmpty();
    }

    @Test
    void anOutageAndTheCallsThatItFailedEndWithItsRecovery() {
        raise(Code.DATABASE_FAILING);
        assertThat(ofProcess().list()).extracting(Finding::level).containsExactly(WARNING);

        AllocatorStatus failing = failing(10, Duration.ofSeconds(20));
        List<Finding> inOutage =
                ofProcess().allocator(failing).fleetUnreadable("Refused.").list();
        assertThat(inOutage).hasSize(7).allMatch(finding -> finding.level() == CRITICAL);
        assertThat(inOutage.get(0)).hasToString("The database cannot be read. Refused.");
        assertThat(inOutage.get(6).text()).contains("5 more");

        raise(Code.DATABASE_RECOVERED);
        assertThat(ofProcess().allocator(failing).list()).isEmpty();
    }

    @Test
    void aKeyThatFailsForNoVisibleCauseIsCriticalOnlyWhileItsCallsFail() {
        assertThat(ofProcess().allocator(failing(1, Duration.ofSeconds(1))).list())
                .extracting(Finding::level)
                .containsExactly(CRITICAL);
        assertThat(ofProcess().allocator(failing(1, Duration.ofSeconds(20))).list())
                .extracting(Finding::level, Finding::text)
                .containsExactly(tuple(WARNING, "Calls for the key key0 failed 20 s ago."));
    }

    @Test
    void aCallersTypoIsNoFinding() {
        assertThatThrownBy(() -> keys.generator("typo").nextId()).isInstanceOf(UnknownKeyException.class);

        assertThat(keys.status().failingKeys()).hasSize(1);
        assertThat(withFleet()).isEmpty();
    }

    @Test
    void aUsedUpKeyIsSaidOnceAndGoesWhenItsMaximumIsRaised() {
        admin.createKey("seat", 1, KeySettings.NONE.withMaxValue(2L));
        keys.generator("seat").nextIds(2);
        assertThatThrownBy(() -> keys.generator("seat").nextId()).isInstanceOf(ExhaustedException.class);

        assertThat(ofProcess().list()).extracting(Finding::text).startsWith("Calls for the key seat fail.");
        assertThat(ofProcess().canIssue()).isTrue();
        assertThat(withFleet()).isEqualTo(admin.overview().findings());
        assertThat(withFleet())
                .filteredOn(finding -> finding.level() == CRITICAL)
                .extracting(Finding::text)
                .containsExactly("The key seat is used up.");

        admin.changeKey("seat", settings -> settings.withMaxValue(1_000_000L));
        time.advance(Duration.ofSeconds(3));
        assertThat(withFleet()).noneMatch(finding -> finding.level() == CRITICAL);
    }

    @Test
    void aClosedGeneratorOrAllocatorCannotIssue() {
        keys.close();
        assertThat(ofProcess().canIssue()).isFalse();

        ids.close();
        Findings findings = new Findings().generator(ids.namespace(), ids.status());
        assertThat(findings.canIssue()).isFalse();
        assertThat(findings.list()).extracting(Finding::level).containsExactly(CRITICAL);
    }

    @Test
    void theFleetsFaultsComeWithTheirCodes() {
        Instant now = time.wallClock().instant();
        Duration left = Duration.ofMinutes(9);
        List<Namespace.Worker> workers = List.of(
                new Namespace.Worker(1, "slow", Duration.ofSeconds(-5), left, Duration.ZERO),
                new Namespace.Worker(2, "killed", Duration.ZERO, left, Duration.ofSeconds(36)),
                new Namespace.Worker(3, "well", Duration.ofSeconds(1), left, Duration.ofSeconds(35)));
        Namespace namespace =
                new Namespace("shop", ids.layout(), 992, now.plusSeconds(60), 1, now.plusSeconds(900), workers);
        Guard guard = new Guard(GuardStatus.State.UNAVAILABLE, null, null, 3, now, false, List.of("a"));

        List<Finding> findings = new Overview(
                        now,
                        List.of(namespace),
                        guard,
                        admin.overview().settings(),
                        List.of("sync_binlog=0"),
                        List.of())
                .findings();

        assertThat(findings)
                .extracting(Finding::code)
                .containsExactly(
                        Code.FAILOVER_UNGUARDED,
                        Code.KEY_UNCOVERED,
                        Code.DATABASE_NOT_DURABLE,
                        Code.LANE_AHEAD,
                        Code.NO_FREE_WORKER,
                        null,
                        Code.CLOCK_SKEW);
        assertThat(findings.get(5).text()).contains("killed has stopped renewing");
        assertThat(findings.get(6).text()).contains("slow is 5 s behind");
    }

    private static AllocatorStatus failing(int count, Duration age) {
        List<FailingKey> failing = IntStream.range(0, count)
                .mapToObj(i -> new FailingKey("key" + i, AllocatorStatus.Cause.UNAVAILABLE, "No answer.", age))
                .toList();
        return new AllocatorStatus(List.of(), count, failing, false);
    }

    private void raise(Code code) {
        events.onEvent(new IdEvent(code, IdEvent.DATABASE, "It happened."));
    }

    private Findings ofProcess() {
        return new Findings()
                .generator(ids.namespace(), ids.status())
                .allocator(keys.status())
                .database(db.status())
                .events(events);
    }

    private List<Finding> withFleet() {
        return ofProcess().fleet(admin.overview()).list();
    }
}
