package dev.sleet.server.internal.status;

import dev.sleet.admin.Overview;
import dev.sleet.core.IdEvent;
import dev.sleet.core.IdException;
import dev.sleet.core.IdLayout;
import dev.sleet.hybrid.HybridStatus;
import dev.sleet.segment.AllocatorStatus;
import dev.sleet.segment.DatabaseStatus;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a server knows at one moment.
 *
 * @param overview the fleet as it was last read, or null if it never was
 * @param overviewAge how long ago that was
 * @param overviewFailure why the latest attempt to read it failed, if it did
 */
record Snapshot(
        String namespace,
        IdLayout layout,
        boolean stopping,
        HybridStatus generator,
        DatabaseStatus database,
        List<AllocatorStatus.FailingKey> failingKeys,
        History.Recent history,
        @Nullable Overview overview,
        Duration overviewAge,
        @Nullable Throwable overviewFailure) {

    /** As long as the alert rules fire after an event. */
    private static final Duration RECENT = Duration.ofMinutes(15);

    boolean isRecent(History.Raised raised) {
        return history.uptime().minus(raised.at()).compareTo(RECENT) < 0;
    }

    boolean isDatabaseFailing() {
        History.Raised failing = history.latestByCode().get(IdEvent.Code.DATABASE_FAILING);
        History.Raised recovered = history.latestByCode().get(IdEvent.Code.DATABASE_RECOVERED);
        return database.breaker() != DatabaseStatus.Breaker.CLOSED
                || (overviewFailure instanceof IdException failure && failure.isRetryable())
                || (failing != null
                        && isRecent(failing)
                        && (recovered == null || recovered.number() < failing.number()));
    }
}
