package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.IdGenerator;
import dev.sleet.core.UnknownKeyException;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AdaptiveStepTest {
    private final ManualTime time = ManualTime.startingAt(Instant.parse("2026-01-01T00:00:00Z"));
    private final IdDatabase db = IdDatabase.inMemory(time);
    private final SegmentAllocator allocator = SegmentAllocator.builder(db)
            .minStep(100)
            .maxStep(50_000)
            .segmentLifetime(Duration.ofMinutes(1))
            .autoCreateKeys(true)
            .build();

    @AfterEach
    void close() {
        db.close();
    }

    @Test
    void aSegmentComesToLastItsLifetime() {
        drawFor(300, 200);

        assertThat(status().step()).isBetween(11_000L, 13_000L);
        assertThat(status().idsPerSecond()).isBetween(180.0, 220.0);
        assertThat(status().secondsBuffered()).isBetween(50.0, 120.0);
    }

    @Test
    void theStepStopsAtItsMaximum() {
        drawFor(120, 5_000);

        assertThat(status().step()).isEqualTo(50_000);
    }

    @Test
    void theStepShrinksToItsMinimumWhenDemandFalls() {
        drawFor(60, 50);
        assertThat(status().step()).isGreaterThan(2_000);

        drawFor(10_000, 1);

        assertThat(status().step()).isEqualTo(100);
    }

    @Test
    void aStepOfTheWallClockChangesNoStep() {
        drawFor(300, 200);
        time.stepWallClock(Duration.ofHours(-1));
        drawFor(120, 200);

        assertThat(status().step()).isBetween(11_000L, 13_000L);
    }

    @Test
    void anUnknownKeyIsRememberedForTwoSeconds() {
        IdGenerator ids = SegmentAllocator.builder(db).build().generator("order");
        assertThatThrownBy(ids::nextId).isInstanceOf(UnknownKeyException.class);
        allocator.createKey("order", 9);

        time.advance(Duration.ofMillis(1_999));
        assertThatThrownBy(ids::nextId).isInstanceOf(UnknownKeyException.class);
        time.advance(Duration.ofMillis(1));

        assertThat(ids.nextId()).isEqualTo(9);
    }

    private void drawFor(int seconds, int perSecond) {
        IdGenerator ids = allocator.generator("order");
        for (int i = 0; i < seconds; i++) {
            ids.nextIds(perSecond);
            time.advance(Duration.ofSeconds(1));
        }
    }

    private AllocatorStatus.Key status() {
        return allocator.status().keys().get(0);
    }
}
