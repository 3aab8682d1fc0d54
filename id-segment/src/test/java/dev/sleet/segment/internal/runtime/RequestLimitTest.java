package dev.sleet.segment.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.segment.internal.runtime.RequestLimit.Permit;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class RequestLimitTest {
    private static final Duration OVERDUE_AFTER = Duration.ofSeconds(5);

    private final VirtualTimeline time = new VirtualTimeline(Instant.EPOCH, 0);

    @Test
    void aReleaseMakesRoomForOneMoreRequest() {
        RequestLimit limit = new RequestLimit(time, 2, OVERDUE_AFTER);
        Permit first = limit.tryAcquire();
        assertThat(limit.tryAcquire()).isNotNull();
        assertThat(limit.hasRoom()).isFalse();

        first.release();

        assertThat(limit.hasRoom()).isTrue();
        assertThat(limit.tryAcquire()).isNotNull();
        assertThat(limit.tryAcquire()).isNull();
    }

    @Test
    void anOverdueRequestIsReplacedAndItsLateReleaseFreesNothing() {
        RequestLimit limit = new RequestLimit(time, 1, OVERDUE_AFTER);
        Permit lost = limit.tryAcquire();
        time.advance(OVERDUE_AFTER.toNanos() - 1);
        assertThat(limit.tryAcquire()).isNull();
        time.advance(1);

        Permit next = limit.tryAcquire();

        assertThat(lost.isHeld()).isFalse();
        lost.release();
        assertThat(next.isHeld()).isTrue();
    }

    @Test
    void aKeptPermitIsNeverOverdue() {
        RequestLimit limit = new RequestLimit(time, 1, OVERDUE_AFTER);
        limit.tryAcquire().keepForever();

        time.advance(Duration.ofDays(1).toNanos());

        assertThat(limit.tryAcquire()).isNull();
    }
}
