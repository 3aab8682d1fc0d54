package dev.sleet.server.internal.http;

import dev.sleet.metrics.SleetMetrics;
import dev.sleet.server.internal.credentials.WatchedFiles;
import dev.sleet.server.internal.status.Served;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;

/** The registry behind /metrics, with the meters of the JVM, of the server's state and of what it serves. */
final class ServerMeters implements AutoCloseable {
    /** As many as the Spring Boot starter gives a series of their own. */
    private static final int KEYS_WITH_METERS = 50;

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final JvmGcMetrics collections = new JvmGcMetrics();

    ServerMeters(ServerState state) {
        List.of(
                        collections,
                        new JvmMemoryMetrics(),
                        new JvmThreadMetrics(),
                        new ProcessorMetrics(),
                        new UptimeMetrics())
                .forEach(binder -> binder.bindTo(registry));
        Gauge.builder("sleet.server.ready", () -> state.isReady() ? 1 : 0)
                .description("1 while /health/ready answers 200")
                .register(registry);
    }

    PrometheusMeterRegistry registry() {
        return registry;
    }

    void add(Served served) {
        SleetMetrics.of(served.generator()).bindTo(registry);
        SleetMetrics.of(served.allocator(), "main", KEYS_WITH_METERS).bindTo(registry);
        SleetMetrics.of(served.database(), "main").bindTo(registry);
    }

    void add(String label, WatchedFiles<?> files) {
        Gauge.builder("sleet.server.file.broken", () -> files.isBroken() ? 1 : 0)
                .description("1 while a file cannot be used, and its last good version stays in force")
                .tag("file", label)
                .register(registry);
    }

    @Override
    public void close() {
        collections.close();
        registry.close();
    }
}
