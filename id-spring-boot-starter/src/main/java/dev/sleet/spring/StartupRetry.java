package dev.sleet.spring;

import dev.sleet.core.IdException;
import dev.sleet.core.SetupException;
import dev.sleet.core.UnavailableException;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Retries the steps of the start. They share one timeout, which the beans that start between them do not use up. */
final class StartupRetry {
    private static final Log LOG = LogFactory.getLog("dev.sleet");
    private static final Duration PAUSE = Duration.ofMillis(500);
    private static final String CREATE_TABLES =
            "Set sleet.migrate=true, or run Sleet's scripts with Flyway, Liquibase or `sleet migrate`.";

    private final Duration timeout;
    private final AtomicLong spentNanos = new AtomicLong();

    private volatile String note = "";

    StartupRetry(Duration timeout) {
        this.timeout = timeout;
    }

    /** Has every later failure of the database end with a sentence that may explain it. */
    void addToFailures(String sentence) {
        note = " " + sentence;
    }

    void run(Runnable step) {
        get(() -> {
            step.run();
            return true;
        });
    }

    <T> T get(Supplier<T> step) {
        long beganNanos = System.nanoTime();
        try {
            return retryUntil(beganNanos + timeout.toNanos() - spentNanos.get()).executeSupplier(step);
        } catch (IdException e) {
            throw withAdvice(e);
        } finally {
            spentNanos.addAndGet(System.nanoTime() - beganNanos);
        }
    }

    private Retry retryUntil(long deadlineNanos) {
        RetryConfig config = RetryConfig.custom()
                .maxAttempts(Integer.MAX_VALUE)
                .waitDuration(PAUSE)
                .retryOnException(failure -> failure instanceof IdException typed
                        && typed.isRetryable()
                        && deadlineNanos - System.nanoTime() > 0)
                .build();
        Retry retry = Retry.of("sleet-startup", config);
        retry.getEventPublisher().onRetry(event -> {
            if (event.getNumberOfRetryAttempts() == 1) {
                LOG.warn("Retrying for up to sleet.startup-timeout=" + timeout + ". " + event.getLastThrowable());
            }
        });
        return retry;
    }

    /** The library's own advice names Java methods, where an application needs the names of properties. */
    private IdException withAdvice(IdException failure) {
        if (failure.isRetryable()) {
            return new UnavailableException(
                    "Sleet could not start within sleet.startup-timeout=" + timeout + ". " + failure.getMessage()
                            + note,
                    failure);
        }
        return failure.reason()
                .<IdException>map(reason -> switch (reason) {
                    case SCHEMA_MISSING -> new SetupException(reason, failure.problem(), CREATE_TABLES + note, failure);
                    case BAD_URL, NO_DRIVER, UNSUPPORTED_DATABASE ->
                        new SetupException(reason, String.valueOf(failure.getMessage()), Databases.CHOICES, failure);
                    default ->
                        note.isEmpty()
                                ? failure
                                : new SetupException(
                                        reason, String.valueOf(failure.getMessage()), note.strip(), failure);
                })
                .orElse(failure);
    }
}
