package dev.sleet.server.internal.http;

import dev.sleet.server.internal.status.Background;
import dev.sleet.server.internal.status.Dashboard;
import dev.sleet.server.internal.status.Served;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The routes that give what the page shows. */
final class StatusRoutes {
    private final Replies replies;
    private @Nullable Dashboard dashboard;

    StatusRoutes(Replies replies) {
        this.replies = replies;
    }

    void serve(Background background, Served served, BooleanSupplier stopping) {
        dashboard = new Dashboard(background, served, stopping);
    }

    private Dashboard dashboard() {
        if (dashboard == null) {
            throw ServerState.notServingYet();
        }
        return dashboard;
    }

    void report(RoutingContext context) {
        answer(context, dashboard().report());
    }

    void keys(RoutingContext context) {
        MultiMap query = Parameters.query(context, List.of("search", "after"));
        String search = Objects.requireNonNullElse(query.get("search"), "");
        String after = Objects.requireNonNullElse(query.get("after"), "");
        answer(context, dashboard().keys(search, after));
    }

    void decode(RoutingContext context) {
        String format = Objects.requireNonNullElse(
                Parameters.query(context, List.of("format")).get("format"), "auto");
        answer(context, dashboard().decodeOne(context.pathParam("id"), format));
    }

    void decodeText(RoutingContext context) {
        MultiMap query = Parameters.query(context, List.of("text", "format"));
        String text = Objects.requireNonNullElse(query.get("text"), "");
        String format = Objects.requireNonNullElse(query.get("format"), "auto");
        answer(context, dashboard().decodeAll(text, format));
    }

    private void answer(RoutingContext context, Future<Buffer> body) {
        body.onComplete(bytes -> replies.send(context.request(), Replies.JSON, bytes), context::fail);
    }
}
