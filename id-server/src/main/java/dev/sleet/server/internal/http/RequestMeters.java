package dev.sleet.server.internal.http;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/**
 * Counts and times requests, and counts the values that they were given. Every label comes from the table of routes or
 * from the operator's tokens, so no caller can add a series. Only the event loop may use this class.
 */
final class RequestMeters {
    private static final String MEASUREMENT = "measurement";
    private static final String NO_ROUTE = "(other)";
    private static final String NO_TOKEN = "(none)";

    private static final Duration[] LATENCY_BUCKETS = LongStream.of(
                    50, 100, 250, 1_000, 5_000, 25_000, 100_000, 250_000, 1_000_000, 2_500_000)
            .mapToObj(micros -> Duration.ofNanos(micros * 1_000))
            .toArray(Duration[]::new);

    private final MeterRegistry registry;

    // A search of the registry would cost more than issuing an ID does.
    private final Map<Outcome, Counter> requests = new HashMap<>();
    private final Map<String, Timer> latencies = new HashMap<>();
    private final Map<Recipient, Counter> issued = new HashMap<>();

    private record Outcome(String route, int status, String token) {}

    private record Recipient(String kind, String token) {}

    /** What is known so far about one request. */
    final class Measurement {
        private final long startNanos = System.nanoTime();
        private String route = NO_ROUTE;
        private String token = NO_TOKEN;

        void setRoute(String route) {
            this.route = route;
        }

        void setToken(String name) {
            this.token = name;
        }

        void countIssued(String kind, int count) {
            issued.computeIfAbsent(new Recipient(kind, token), RequestMeters.this::issuedCounter)
                    .increment(count);
        }

        void finish(int status) {
            requests.computeIfAbsent(new Outcome(route, status, token), RequestMeters.this::requestCounter)
                    .increment();
            latencies
                    .computeIfAbsent(route, RequestMeters.this::latencyTimer)
                    .record(System.nanoTime() - startNanos, TimeUnit.NANOSECONDS);
        }
    }

    RequestMeters(MeterRegistry registry) {
        this.registry = registry;
    }

    /** Returns the measurement of a request that has been {@linkplain #start started}. */
    static Measurement of(RoutingContext context) {
        return context.get(MEASUREMENT);
    }

    /** Measures the request until its reply is sent. A second call does nothing. */
    void start(RoutingContext context) {
        if (context.get(MEASUREMENT) == null) {
            Measurement measurement = new Measurement();
            context.put(MEASUREMENT, measurement);
            context.addBodyEndHandler(
                    sent -> measurement.finish(context.response().getStatusCode()));
        }
    }

    /** Counts a request that was too broken to be routed. */
    void countUnrouted(int status) {
        new Measurement().finish(status);
    }

    private Counter requestCounter(Outcome outcome) {
        return Counter.builder("sleet.server.requests")
                .description("Requests answered")
                .tags("route", outcome.route(), "status", Integer.toString(outcome.status()), "token", outcome.token())
                .register(registry);
    }

    private Timer latencyTimer(String route) {
        return Timer.builder("sleet.server.latency")
                .description("Time from a request's headers to its reply")
                .tag("route", route)
                .serviceLevelObjectives(LATENCY_BUCKETS)
                .register(registry);
    }

    private Counter issuedCounter(Recipient recipient) {
        return Counter.builder("sleet.server.issued")
                .description("IDs, values of keys and numbers handed out")
                .tags("kind", recipient.kind(), "token", recipient.token())
                .register(registry);
    }
}
