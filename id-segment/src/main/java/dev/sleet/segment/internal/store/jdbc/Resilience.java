package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.DatabaseStatus;
import dev.sleet.segment.internal.runtime.FullHeap;
import dev.sleet.segment.internal.runtime.Transactions;
import dev.sleet.segment.internal.store.jdbc.dialect.DriverErrors;
import dev.sleet.segment.internal.store.jdbc.dialect.Fault;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Retry and circuit breaker, sized for a few calls a minute, and the translation of failures into typed errors. */
final class Resilience {
    private static final Duration OPEN_FOR = Duration.ofSeconds(1);
    private static final int OUTAGES_TO_OPEN = 3;

    /**
     * Resilience4j times an open breaker by the wall clock, so a rollback of an hour would keep it open an hour longer,
     * and its versions have no common way to give it another clock. It is told to stay open, and this class ends that.
     */
    private static final Duration FOR_EVER = Duration.ofDays(365_000);

    /** The share by which each pause varies, so that processes which failed together do not try again together. */
    private static final double JITTER = 0.9;

    /** A timeout or a lock has used up its share of a thread, so it is left to the next load or renewal. */
    private final Retry onBriefFaults = retry(
            Set.of(Fault.CONNECTION, Fault.READ_ONLY, Fault.FILE_LOCKED, Fault.UNKNOWN),
            4,
            IntervalFunction.ofExponentialRandomBackoff(Duration.ofMillis(20), 2, JITTER));

    /** When many processes start at once, each round of conflicts may have only one winner. */
    private final Retry onConflicts = retry(
            Set.of(Fault.CONFLICT),
            30,
            IntervalFunction.ofExponentialRandomBackoff(Duration.ofMillis(5), 1.5, JITTER, Duration.ofMillis(200)));

    private final CircuitBreaker breaker = CircuitBreaker.of(
            "sleet",
            CircuitBreakerConfig.custom()
                    .slidingWindowSize(OUTAGES_TO_OPEN)
                    .minimumNumberOfCalls(OUTAGES_TO_OPEN)
                    .failureRateThreshold(100)
                    .waitDurationInOpenState(FOR_EVER)
                    .permittedNumberOfCallsInHalfOpenState(1)
                    .build());

    private final Timeline timeline;

    // The breaker and these two change together, under this object's lock.
    private @Nullable IdException latestOutage;
    private long openedAtNanos;

    Resilience(Timeline timeline) {
        this.timeline = timeline;
    }

    /** Returns the result of the work, or throws an {@link IdException}. */
    <T> T call(Callable<T> work) {
        acquirePermission();
        boolean recorded = false;
        try {
            T result = onBriefFaults.executeCallable(() -> onConflicts.executeCallable(work));
            recordAnswer();
            recorded = true;
            return result;
        } catch (Throwable e) {
            Fault fault = isSqlFailure(e) ? Fault.of(e) : null;
            IdException failure = fault != null ? fault.toException(e) : Transactions.failureOf(e);
            if (fault != null && fault.isOutage()) {
                recordOutage(failure);
            } else {
                recordAnswer();
            }
            recorded = true;
            throw failure;
        } finally {
            if (!recorded) {
                // Or a half-open breaker would wait for the result of this trial for ever.
                breaker.releasePermission();
            }
        }
    }

    DatabaseStatus.Breaker state() {
        return switch (breaker.getState()) {
            case OPEN, FORCED_OPEN -> DatabaseStatus.Breaker.OPEN;
            case HALF_OPEN -> DatabaseStatus.Breaker.HALF_OPEN;
            case CLOSED, DISABLED, METRICS_ONLY -> DatabaseStatus.Breaker.CLOSED;
        };
    }

    private synchronized void acquirePermission() {
        if (state() == DatabaseStatus.Breaker.OPEN && timeline.nanoTime() - openedAtNanos >= OPEN_FOR.toNanos()) {
            breaker.transitionToHalfOpenState();
        }
        if (!breaker.tryAcquirePermission()) {
            IdException outage = Objects.requireNonNull(latestOutage);
            throw new UnavailableException(
                    outage.reason().orElseThrow(),
                    "The circuit breaker is open. " + outage.problem(),
                    Fault.of(outage).advice(),
                    outage.getCause());
        }
    }

    private synchronized void recordAnswer() {
        breaker.onSuccess(0, TimeUnit.NANOSECONDS);
    }

    private synchronized void recordOutage(IdException outage) {
        latestOutage = outage;
        if (state() != DatabaseStatus.Breaker.OPEN) {
            openedAtNanos = timeline.nanoTime();
        }
        breaker.onError(0, TimeUnit.NANOSECONDS, outage);
    }

    /** Drivers wrap an {@link OutOfMemoryError} in an {@link SQLException}, though it says nothing of the database. */
    static boolean isSqlFailure(Throwable thrown) {
        return (thrown instanceof SQLException || DriverErrors.isRefusalOfShardingSphere(thrown))
                && FullHeap.errorBehind(thrown) == null;
    }

    private static Retry retry(Set<Fault> faults, int attempts, IntervalFunction pauses) {
        return Retry.of(
                "sleet",
                RetryConfig.custom()
                        .maxAttempts(attempts)
                        .intervalFunction(pauses)
                        .retryOnException(e -> isSqlFailure(e) && faults.contains(Fault.of(e)))
                        .build());
    }
}
