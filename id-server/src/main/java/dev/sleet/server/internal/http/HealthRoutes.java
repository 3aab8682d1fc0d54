package dev.sleet.server.internal.http;

import dev.sleet.server.internal.status.Background;
import dev.sleet.server.internal.status.SharedReading;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;

/** The routes for probes and for Prometheus. They answer before the database has been reached. */
final class HealthRoutes {
    private static final Buffer UP = Buffer.buffer("{\"status\":\"UP\"}");
    private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

    private final ServerState state;
    private final Replies replies;
    private final SharedReading<Buffer> scrape;

    HealthRoutes(ServerState state, Replies replies, Background background, PrometheusMeterRegistry registry) {
        this.state = state;
        this.replies = replies;
        // A scrape walks every key in memory, which is too long for the event loop.
        this.scrape = new SharedReading<>(Duration.ZERO, () -> background.read(() -> Buffer.buffer(registry.scrape())));
    }

    void live(RoutingContext context) {
        replies.send(context.request(), Replies.JSON, UP);
    }

    void ready(RoutingContext context) {
        if (state.isReady()) {
            replies.send(context.request(), Replies.JSON, UP);
        } else if (state.isStopping()) {
            throw new Problem(503, "This server is stopping.");
        } else {
            throw new Problem(
                    503,
                    "This server cannot issue IDs now ("
                            + state.served().generator().status().cause() + "). Its page says what to do.");
        }
    }

    void metrics(RoutingContext context) {
        scrape.get().onComplete(text -> replies.send(context.request(), PROMETHEUS_TEXT, text), context::fail);
    }
}
