package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.DatabaseStatus;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.Callable;

/** Retry and circuit breaker, sized for a few calls a minute, and the translation of failures into typed errors. */
final class Resilience {
    private static final Duration OPEN_FOR = Duration.ofSeconds(1);

    private final Retry retry = Retry.of(
            "sleet",
            RetryConfig.custom()
                    .maxAttempts(4)
                    .intervalFunction(IntervalFunction.ofExponentialRandomBackoff(Duration.ofMillis(20), 2, 0.9))
                    .retryOnException(
                            e -> e instanceof SQLException && Fault.of(e).deservesRetry())
                    .build());

    private final CircuitBreaker breaker;
    private volatile String lastOutage = "";

    Resilience(Timeline timeline) {
        // On its default clock, a breaker that is open during a rollback of an hour stays open an hour longer.
        InstantSource monotonic = () -> Instant.EPOCH.plusNanos(timeline.nanoTime());
        this.breaker = CircuitBreaker.of(
                "sleet",
                CircuitBreakerConfig.custom()
                        .clock(monotonic.withZone(ZoneOffset.UTC))
                        .slidingWindowSize(3)
                        .minimumNumberOfCalls(3)
                        .failureRateThreshold(100)
                        .waitDurationInOpenState(OPEN_FOR)
                        .permittedNumberOfCallsInHalfOpenState(1)
                        .recordException(
                                e -> e instanceof SQLException && Fault.of(e).tripsBreaker())
                        .build());
    }

    /** Returns the result of the work, or throws an {@link IdException}. */
    <T> T call(Callable<T> work) {
        try {
            return breaker.executeCallable(Retry.decorateCallable(retry, work));
        } catch (IdException e) {
            throw e;
        } catch (CallNotPermittedException e) {
            throw new UnavailableException("The circuit breaker is open. " + lastOutage);
        } catch (Exception e) {
            Fault fault = Fault.of(e);
            IdException typed = fault.toException(e);
            if (fault.tripsBreaker()) {
                lastOutage = String.valueOf(typed.getMessage());
            }
            throw typed;
        } catch (Error e) {
            // The breaker records only exceptions, and would wait for the result of this trial for ever.
            breaker.releasePermission();
            throw e;
        }
    }

    DatabaseStatus.Breaker state() {
        return switch (breaker.getState()) {
            case OPEN, FORCED_OPEN -> DatabaseStatus.Breaker.OPEN;
            case HALF_OPEN -> DatabaseStatus.Breaker.HALF_OPEN;
            case CLOSED, DISABLED, METRICS_ONLY -> DatabaseStatus.Breaker.CLOSED;
        };
    }
}
