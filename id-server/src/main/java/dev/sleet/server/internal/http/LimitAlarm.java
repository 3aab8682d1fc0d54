package dev.sleet.server.internal.http;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells operators that one of the {@link Limits} is being enforced: each time in a meter, and now and then in the log. */
final class LimitAlarm {
    private static final Logger LOG = LoggerFactory.getLogger("dev.sleet.server");
    private static final long NANOS_BETWEEN_WARNINGS = TimeUnit.MINUTES.toNanos(1);

    private final Counter counter;
    private final String warning;
    private long nextWarningAtNanos = System.nanoTime();

    LimitAlarm(MeterRegistry registry, String limit, String warning) {
        this.warning = warning;
        this.counter = Counter.builder("sleet.server.limited")
                .description("Calls refused and connections closed because a limit was reached")
                .tag("limit", limit)
                .register(registry);
    }

    void raise() {
        counter.increment();
        long nowNanos = System.nanoTime();
        if (nowNanos - nextWarningAtNanos >= 0) {
            nextWarningAtNanos = nowNanos + NANOS_BETWEEN_WARNINGS;
            LOG.warn(warning);
        }
    }
}
