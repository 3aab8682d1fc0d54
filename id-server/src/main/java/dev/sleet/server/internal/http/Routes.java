package dev.sleet.server.internal.http;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.HEAD;
import static io.vertx.core.http.HttpMethod.OPTIONS;
import static io.vertx.core.http.HttpMethod.POST;

import dev.sleet.server.internal.credentials.Token;
import io.vertx.core.Handler;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The table of routes, and who may use each. A test holds openapi.json to it. */
final class Routes {
    private static final List<HttpMethod> READING = List.of(GET, HEAD);
    private static final List<HttpMethod> ISSUING = List.of(POST);
    private static final List<HttpMethod> AS_LEAF = List.of(GET, HEAD, POST);

    /** Some load balancers probe with OPTIONS, and need the same answer. */
    private static final List<HttpMethod> PROBING = List.of(GET, HEAD, OPTIONS);

    private final Replies replies;
    private final List<Route> all;

    /**
     * One route.
     *
     * @param path in OpenAPI's form, in which {@code {name}} is a parameter
     * @param check throws a {@link Problem} if the caller may not use the route
     */
    record Route(
            List<HttpMethod> methods, String path, Handler<RoutingContext> check, Handler<RoutingContext> handler) {}

    Routes(ServerState state, Access access, Issuer issuer, Replies replies, HealthRoutes health, StatusRoutes status) {
        IdRoutes ids = new IdRoutes(issuer, replies);
        LeafRoutes leaf = new LeafRoutes(state, issuer, replies);
        PageFiles files = new PageFiles(replies);

        Handler<RoutingContext> anybody = context -> {};
        // The page's files hold no data, and have to load before the page can ask for a token.
        Handler<RoutingContext> anyVisitor = context -> access.refuseForeignHost(context.request());
        Handler<RoutingContext> anyToken = context -> access.require(context, Access.ANY_TOKEN);
        Handler<RoutingContext> mayRead = context -> access.require(context, Token.READ);
        Handler<RoutingContext> mayDrawIds = context -> access.require(context, Token.IDS);
        Handler<RoutingContext> mayDrawKey = context -> access.require(context, Token.key(context.pathParam("key")));
        Handler<RoutingContext> mayDrawNumber =
                context -> access.require(context, Token.number(context.pathParam("name")));

        this.replies = replies;
        // Vert.x tries them in this order, so the busiest come early.
        this.all = List.of(
                new Route(PROBING, "/health/live", anybody, health::live),
                new Route(PROBING, "/health/ready", anybody, health::ready),
                new Route(ISSUING, "/v1/ids", mayDrawIds, ids::snowflakeIds),
                new Route(ISSUING, "/v1/runs", mayDrawIds, ids::snowflakeRuns),
                new Route(ISSUING, "/v1/keys/{key}/ids", mayDrawKey, ids::keyIds),
                new Route(AS_LEAF, "/api/segment/get/{key}", mayDrawKey, leaf::segmentId),
                new Route(AS_LEAF, "/api/snowflake/get/{key}", mayDrawIds, leaf::snowflakeId),
                new Route(ISSUING, "/v1/numbers/{name}", mayDrawNumber, ids::numbers),
                new Route(ISSUING, "/v1/keys/{key}/runs", mayDrawKey, ids::keyRuns),
                new Route(AS_LEAF, "/decodeSnowflakeId", mayRead, leaf::decode),
                new Route(READING, "/v1/ids/{id}", mayRead, status::decode),
                new Route(READING, "/v1/decode", mayRead, status::decodeText),
                new Route(READING, "/v1/status", mayRead, status::report),
                new Route(READING, "/v1/keys", mayRead, status::keys),
                new Route(READING, "/metrics", mayRead, health::metrics),
                new Route(READING, "/openapi.json", anyToken, context -> files.send(context, "openapi.json")),
                new Route(READING, "/runbook.md", anyVisitor, context -> files.send(context, "runbook.md")),
                new Route(
                        READING,
                        "/page/{file}",
                        anyVisitor,
                        context -> files.send(context, "page/" + context.pathParam("file"))),
                new Route(READING, "/", anyVisitor, context -> files.send(context, "page/index.html")));
    }

    List<Route> all() {
        return all;
    }

    void addTo(Router router) {
        for (Route route : all) {
            // A parameter may hold slashes, because a proxy that strips a prefix also turns %2F into one.
            String pattern = route.path().replaceAll("\\{(\\w+)}", "(?<$1>.+?)") + "/?";
            (route.path().contains("{") ? router.routeWithRegex(pattern) : router.route(route.path()))
                    .handler(context -> handle(route, context));
        }
    }

    /** Vert.x could match the method itself, but would not tell the client which one to use. */
    private void handle(Route route, RoutingContext context) {
        RequestMeters.of(context).setRoute(route.path());
        HttpMethod method = context.request().method();
        if (route.methods().contains(method)) {
            route.check().handle(context);
            route.handler().handle(context);
            return;
        }
        String allowed = Stream.concat(route.methods().stream(), Stream.of(OPTIONS))
                .distinct()
                .map(HttpMethod::name)
                .collect(Collectors.joining(", "));
        context.response().putHeader(HttpHeaders.ALLOW, allowed);
        if (!method.equals(OPTIONS)) {
            throw new Problem(
                    405,
                    "This route does not take " + method + ". Use "
                            + route.methods().get(0) + ".");
        }
        replies.send(context.request(), Replies.TEXT, Buffer.buffer());
    }
}
