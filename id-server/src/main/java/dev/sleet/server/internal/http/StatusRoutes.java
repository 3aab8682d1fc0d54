package dev.sleet.server.internal.http;

import dev.sleet.hybrid.HybridStatus;
import dev.sleet.server.internal.status.Background;
import dev.sleet.server.internal.status.Dashboard;
import dev.sleet.server.internal.status.Served;
import dev.sleet.server.internal.status.SharedReading;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;

/** The routes that only read: health, meters, and what the page shows. */
final class StatusRoutes {
    private static final Buffer UP = Buffer.buffer("{\"status\":\"UP\"}");
    private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

    private final Served served;
    private final Replies replies;
    private final BooleanSupplier stopping;
    private final Dashboard dashboard;
    private final SharedReading<Buffer> scrape;

    StatusRoutes(
            Background background,
            Served served,
            PrometheusMeterRegistry registry,
            Replies replies,
            BooleanSupplier stopping) {
        this.served = served;
        this.replies = replies;
        this.stopping = stopping;
        this.dashboard = new Dashboard(background, served, stopping);
        // A scrape walks every key in memory, which is too long for the event loop.
        this.scrape = new SharedReading<>(Duration.ZERO, () -> background.read(() -> Buffer.buffer(registry.scrape())));
    }

    void live(RoutingContext context) {
        replies.send(context.request(), Replies.JSON, UP);
    }

    /** An outage of the database does not count. It strikes all servers at once, and they can ride it out. */
    void ready(RoutingContext context) {
        if (stopping.getAsBoolean()) {
            throw new Problem(503, "This server is stopping.");
        }
        HybridStatus status = served.generator().status();
        if (!status.canIssueSoon()) {
            throw new Problem(
                    503, "This server cannot issue IDs now (" + status.cause() + "). Its page says what to do.");
        }
        replies.send(context.request(), Replies.JSON, UP);
    }

    void metrics(RoutingContext context) {
        answer(context, PROMETHEUS_TEXT, scrape.get());
    }

    void report(RoutingContext context) {
        answer(context, Replies.JSON, dashboard.report());
    }

    void keys(RoutingContext context) {
        MultiMap query = Parameters.query(context, List.of("search", "after"));
        String search = Objects.requireNonNullElse(query.get("search"), "");
        String after = Objects.requireNonNullElse(query.get("after"), "");
        answer(context, Replies.JSON, dashboard.keys(search, after));
    }

    void decode(RoutingContext context) {
        String format = Objects.requireNonNullElse(
                Parameters.query(context, List.of("format")).get("format"), "auto");
        answer(context, Replies.JSON, dashboard.decode(context.pathParam("id"), format));
    }

    private void answer(RoutingContext context, CharSequence contentType, Future<Buffer> body) {
        body.onComplete(bytes -> replies.send(context.request(), contentType, bytes), context::fail);
    }
}
