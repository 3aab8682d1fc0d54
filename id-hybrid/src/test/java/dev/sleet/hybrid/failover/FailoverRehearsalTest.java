package dev.sleet.hybrid.failover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.UnavailableException;
import dev.sleet.hybrid.Cause;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.GuardStatus;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.ManualTime;
import dev.sleet.segment.SegmentAllocator;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Outages and lossy failovers as a user rehearses them, through the public API alone. */
class FailoverRehearsalTest {
    private final ManualTime time = ManualTime.startingAt(Instant.parse("2026-01-01T00:00:00Z"));
    private final IdDatabase db = IdDatabase.inMemory(time);
    private final List<IdEvent.Code> events = new ArrayList<>();
    private final Set<Long> issued = new HashSet<>();

    @AfterEach
    void close() {
        db.close();
    }

    private HybridIdGenerator.Builder generator() {
        return HybridIdGenerator.builder(db).workerIds(0, 0).listener(event -> events.add(event.code()));
    }

    private SegmentAllocator allocator() {
        return SegmentAllocator.builder(db)
                .listener(event -> events.add(event.code()))
                .build();
    }

    private void draw(IdGenerator ids, int count) {
        for (long id : ids.nextIds(count)) {
            assertThat(issued.add(id)).as("%s is new", id).isTrue();
        }
    }

    @Test
    void aLeaseHolderRidesOutAnOutageWhileAKeyLastsAsLongAsItsBuffers() {
        HybridIdGenerator ids = generator().build();
        SegmentAllocator segments = allocator();
        segments.createKey("order", 1);
        segments.warm("order");

        time.stopDatabase();
        time.advance(Duration.ofMinutes(5));
        draw(ids, 10_000);
        draw(segments.generator("order"), 1_000);
        assertThatThrownBy(segments.generator("order")::nextId).isInstanceOf(UnavailableException.class);

        time.startDatabase();
        time.advance(Duration.ofSeconds(11));
        assertThat(segments.generator("order").nextId()).isEqualTo(1_001);
    }

    @Test
    void aKeyJumpsPastGrantsThatWereLostWithTheirProcess() {
        allocator().createKey("order", 1);
        time.advance(Duration.ofMinutes(2));
        try (SegmentAllocator gone = allocator()) {
            draw(gone.generator("order"), 5_000);
        }

        time.failOverDatabase(Duration.ofSeconds(30));

        assertThat(allocator().generator("order").nextId()).isBetween(1_500_000L, 1_600_000L);
        assertThat(db.status().guard()).isEqualTo(new GuardStatus(GuardStatus.State.ACTIVE, 1, 0));
        assertThat(events).contains(IdEvent.Code.DATABASE_CHANGED).doesNotContain(IdEvent.Code.LOST_WRITES);
    }

    @Test
    void aHolderWhoseClaimWasLostKeepsItsLeaseAndNewcomersUseTheLane() {
        HybridIdGenerator holder = generator().build();
        draw(holder, 10_000);

        time.failOverDatabase(Duration.ofSeconds(30));
        HybridIdGenerator newcomer = generator().workerIds(0, 1).build();
        draw(newcomer, 10_000);
        time.advance(Duration.ofMinutes(10));

        assertThat(newcomer.status().cause()).isEqualTo(Cause.CLAIMS_HELD);
        time.advance(Duration.ofSeconds(30));
        assertThat(holder.status().worker()).hasValue(0);
        assertThat(newcomer.status().worker()).hasValue(1);
        assertThat(events).doesNotContain(IdEvent.Code.LEASE_LOST, IdEvent.Code.LOST_WRITES, IdEvent.Code.LANE_AHEAD);
    }

    @Test
    void theHoldCoversTheLongestHorizonInUse() {
        generator().leaseHorizon(Duration.ofMinutes(30)).build();
        time.advance(Duration.ofMinutes(1));

        time.failOverDatabase(Duration.ofSeconds(5));
        HybridIdGenerator newcomer = generator().workerIds(1, 1).build();
        time.advance(Duration.ofMinutes(30));

        assertThat(newcomer.status().worker()).isEmpty();
    }

    @Test
    void everyFailoverIsFencedHoweverManyCameBefore() {
        HybridIdGenerator ids = generator().build();
        for (int i = 0; i < 5; i++) {
            time.advance(Duration.ofSeconds(11));
            time.failOverDatabase(Duration.ZERO);
            time.advance(Duration.ofSeconds(11));
            draw(ids, 100);
        }

        assertThat(db.status().guard()).isEqualTo(new GuardStatus(GuardStatus.State.ACTIVE, 5, 0));
        assertThat(events).doesNotContain(IdEvent.Code.DATABASE_KEEPS_CHANGING);
    }

    @Test
    void aSurgePastTheSafeValueIsReportedUntilTheNewCeilingHasAged() {
        SegmentAllocator segments = allocator();
        segments.createKey("order", 1);

        segments.generator("order").nextIds(600_000);
        segments.generator("order").nextIds(600_000);

        assertThat(events).containsOnlyOnce(IdEvent.Code.KEY_UNCOVERED);
        assertThat(db.status().guard().uncoveredKeys()).isEqualTo(1);
        time.advance(Duration.ofSeconds(61));
        assertThat(db.status().guard().uncoveredKeys()).isZero();
    }
}
