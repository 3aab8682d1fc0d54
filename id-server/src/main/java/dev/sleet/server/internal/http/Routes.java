package dev.sleet.server.internal.http;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.HEAD;
import static io.vertx.core.http.HttpMethod.POST;

import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table of routes. A test holds openapi.json to it. */
final class Routes {
    private static final List<HttpMethod> READING = List.of(GET, HEAD);
    private static final List<HttpMethod> ISSUING = List.of(POST);
    private static final List<HttpMethod> AS_LEAF = List.of(GET, POST);

    /** The statuses that Vert.x would otherwise answer with a page of its own. */
    private static final List<Integer> ROUTERS_STATUSES = List.of(400, 404, 413, 417, 500);

    private final List<Route> open;
    private final List<Route> guarded;

    /** A path in Vert.x's form, in which {@code :name} is a parameter. */
    record Route(List<HttpMethod> methods, String path, Handler<RoutingContext> handler) {}

    Routes(IdRoutes ids, RunRoutes runs, LeafRoutes leaf, StatusRoutes status, Replies replies) {
        PageFiles files = new PageFiles(replies);
        this.open = List.of(
                new Route(READING, "/health/live", status::live),
                new Route(READING, "/health/ready", status::ready),
                new Route(READING, "/runbook.md", context -> files.send(context, "runbook.md")),
                new Route(READING, "/page/:file", context -> files.send(context, "page/" + context.pathParam("file"))),
                new Route(READING, "/", context -> files.send(context, "page/index.html")));
        // Vert.x tries them in this order, so the busiest come first.
        this.guarded = List.of(
                new Route(ISSUING, "/v1/ids", ids::snowflakeIds),
                new Route(ISSUING, "/v1/keys/:key/ids", ids::keyIds),
                new Route(AS_LEAF, "/api/snowflake/get/:key", leaf::snowflakeId),
                new Route(AS_LEAF, "/api/segment/get/:key", leaf::segmentId),
                new Route(ISSUING, "/v1/numbers/:name", ids::numbers),
                new Route(ISSUING, "/v1/runs", runs::snowflakeRuns),
                new Route(ISSUING, "/v1/keys/:key/runs", runs::keyRuns),
                new Route(AS_LEAF, "/decodeSnowflakeId", leaf::decode),
                new Route(READING, "/v1/ids/:id", status::decode),
                new Route(READING, "/v1/status", status::report),
                new Route(READING, "/v1/keys", status::keys),
                new Route(READING, "/metrics", status::metrics),
                new Route(READING, "/openapi.json", context -> files.send(context, "openapi.json")));
    }

    List<Route> all() {
        return Stream.concat(open.stream(), guarded.stream()).toList();
    }

    Router toRouter(Vertx vertx, Gate gate, @Nullable String token) {
        Router router = Router.router(vertx);
        router.route().handler(gate::readBody);
        open.forEach(route -> add(router, route));
        if (token != null) {
            router.route().handler(new TokenCheck(token));
        }
        guarded.forEach(route -> add(router, route));
        ROUTERS_STATUSES.forEach(code -> router.errorHandler(code, context -> gate.explainFailure(context, code)));
        return router;
    }

    private static void add(Router router, Route route) {
        String allowed = route.methods().stream().map(HttpMethod::name).collect(Collectors.joining(", "));
        // Vert.x could match the method itself, but would not tell the client which one to use.
        router.route(route.path()).handler(context -> {
            if (route.methods().contains(context.request().method())) {
                route.handler().handle(context);
            } else {
                context.response().putHeader(HttpHeaders.ALLOW, allowed);
                context.fail(new Problem(
                        405,
                        "This route does not take " + context.request().method() + ". Use "
                                + route.methods().get(0) + "."));
            }
        });
    }
}
