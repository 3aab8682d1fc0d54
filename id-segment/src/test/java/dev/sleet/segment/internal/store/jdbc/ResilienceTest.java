package dev.sleet.segment.internal.store.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.UnknownKeyException;
import dev.sleet.segment.DatabaseStatus;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResilienceTest {
    private final SQLException refused = new SQLException("Connection refused", "08001");
    private final SQLException silent = new SQLTimeoutException("Read timed out");

    private final VirtualTimeline time = new VirtualTimeline(Instant.parse("2026-01-01T00:00:00Z"), 0);
    private final Resilience resilience = new Resilience(time);

    @ParameterizedTest
    @ValueSource(longs = {-3_600_000, 3_600_000})
    void theBreakerStaysOpenForOneSecondWhateverTheWallClockDoes(long stepMillis) {
        for (int i = 0; i < 3; i++) {
            assertThat(resilience.state()).isEqualTo(DatabaseStatus.Breaker.CLOSED);
            attemptsAt(silent);
        }

        time.stepWallClock(stepMillis);
        time.advance(Duration.ofMillis(999).toNanos());
        assertThatThrownBy(() -> resilience.call(() -> 1))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContainingAll("breaker is open", "Read timed out");
        time.advance(Duration.ofMillis(2).toNanos());

        assertThat(resilience.call(resilience::state)).isEqualTo(DatabaseStatus.Breaker.HALF_OPEN);
        assertThat(resilience.state()).isEqualTo(DatabaseStatus.Breaker.CLOSED);
    }

    @Test
    void aTrialThatEndsInAnErrorDoesNotKeepTheBreakerHalfOpenForEver() {
        IntStream.range(0, 3).forEach(i -> attemptsAt(silent));
        time.advance(Duration.ofSeconds(2).toNanos());

        assertThatThrownBy(() -> resilience.call(() -> {
                    throw new OutOfMemoryError("for a moment");
                }))
                .hasCauseInstanceOf(OutOfMemoryError.class);

        assertThat(resilience.call(() -> 1)).isEqualTo(1);
    }

    @Test
    void aTrialThatReachesTheDatabaseClosesTheBreakerThoughItsRequestIsRefused() {
        IntStream.range(0, 3).forEach(i -> attemptsAt(silent));
        time.advance(Duration.ofSeconds(2).toNanos());

        assertThatThrownBy(() -> resilience.call(() -> {
                    throw new UnknownKeyException("No such key.");
                }))
                .isInstanceOf(UnknownKeyException.class);

        assertThat(resilience.state()).isEqualTo(DatabaseStatus.Breaker.CLOSED);
    }

    @Test
    void onlyFailuresThatPassQuicklyAreRetried() {
        assertThat(attemptsAt(refused)).isEqualTo(4);
        assertThat(attemptsAt(new SQLException("[SQLITE_BUSY] The database file is locked")))
                .isEqualTo(4);
        assertThat(attemptsAt(silent)).isEqualTo(1);
        assertThat(attemptsAt(new SQLException("Access denied", "28000", 1045))).isEqualTo(1);
    }

    @Test
    void aLockedRowNeverOpensTheBreaker() {
        for (int i = 0; i < 10; i++) {
            assertThat(attemptsAt(new SQLException("Lock wait timeout", "40001", 1205)))
                    .isEqualTo(1);
        }
        assertThat(resilience.state()).isEqualTo(DatabaseStatus.Breaker.CLOSED);
    }

    private int attemptsAt(SQLException failure) {
        AtomicInteger attempts = new AtomicInteger();
        assertThatThrownBy(() -> resilience.call(() -> {
                    attempts.incrementAndGet();
                    throw failure;
                }))
                .isInstanceOf(IdException.class);
        return attempts.get();
    }
}
