package dev.sleet.spring;

import dev.sleet.core.IdException;
import dev.sleet.core.SetupException;
import dev.sleet.core.UnavailableException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Retries the steps of start-up. They share one timeout, which other beans' starts between them do not use up. */
final class Startup {
    private static final Log LOG = LogFactory.getLog("dev.sleet");
    private static final String MIGRATE_IN_CODE = "Call db.migrate()";
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final Duration timeout;
    private final AtomicLong spentNanos = new AtomicLong();

    Startup(Duration timeout) {
        this.timeout = timeout;
    }

    void run(Runnable step) {
        get(() -> {
            step.run();
            return true;
        });
    }

    <T> T get(Supplier<T> step) {
        long began = System.nanoTime();
        try {
            for (boolean first = true; ; first = false) {
                try {
                    return step.get();
                } catch (IdException e) {
                    pauseAfter(e, first, timeout.toNanos() - spentNanos.get() - (System.nanoTime() - began));
                }
            }
        } finally {
            spentNanos.addAndGet(System.nanoTime() - began);
        }
    }

    private void pauseAfter(IdException failure, boolean first, long nanosLeft) {
        if (!failure.isRetryable()) {
            String message = String.valueOf(failure.getMessage());
            throw message.contains(MIGRATE_IN_CODE)
                    ? new SetupException(message.replace(MIGRATE_IN_CODE, "Set sleet.migrate=true"), failure)
                    : failure;
        }
        if (nanosLeft <= 0) {
            throw new UnavailableException(
                    "Sleet could not start within sleet.startup-timeout=" + timeout + ". " + failure.getMessage(),
                    failure);
        }
        if (first) {
            LOG.warn("Retrying for up to sleet.startup-timeout=" + timeout + ". " + failure.getMessage());
        }
        try {
            TimeUnit.NANOSECONDS.sleep(Math.min(nanosLeft, PAUSE_NANOS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure;
        }
    }
}
