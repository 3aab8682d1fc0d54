package dev.sleet.server.internal.http;

import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import io.vertx.ext.web.handler.HttpException;
import java.util.List;

/** What every request goes through, whatever its route: it is measured, its body is read, and a failure is explained. */
final class RequestPipeline {
    /** The statuses that Vert.x would otherwise answer with a page of its own. */
    private static final List<Integer> ROUTERS_STATUSES = List.of(400, 404, 500);

    private final BodyHandler bodyReader = BodyHandler.create(false).setBodyLimit(Limits.BODY_BYTES);
    private final RequestMeters meters;
    private final Replies replies;

    RequestPipeline(RequestMeters meters, Replies replies) {
        this.meters = meters;
        this.replies = replies;
    }

    Router around(Routes routes, Vertx vertx) {
        Router router = Router.router(vertx);
        router.route().handler(this::begin).failureHandler(context -> explainFailure(context, context.statusCode()));
        routes.addTo(router);
        ROUTERS_STATUSES.forEach(status -> router.errorHandler(status, context -> explainFailure(context, status)));
        return router;
    }

    /** Answers a request that is not valid HTTP, and closes its connection. */
    void explainInvalid(HttpServerRequest request) {
        Throwable cause = request.decoderResult().cause();
        Problem problem;
        if (cause instanceof TooLongHttpLineException) {
            problem = new Problem(414, "The request line is over " + Limits.REQUEST_LINE_BYTES + " bytes.");
        } else if (cause instanceof TooLongHttpHeaderException) {
            problem = new Problem(431, "The headers are over " + Limits.HEADER_BYTES + " bytes.");
        } else {
            problem = new Problem(400, "This is not valid HTTP/1.1.");
        }
        meters.countUnrouted(problem.status());
        request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
        replies.sendProblem(request, problem);
        request.connection().close();
    }

    private void begin(RoutingContext context) {
        meters.start(context);
        HttpServerRequest request = context.request();
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        if (length == null ? request.headers().contains(HttpHeaders.TRANSFER_ENCODING) : !length.equals("0")) {
            bodyReader.handle(context);
        } else {
            context.next();
        }
    }

    /** Vert.x gives 500 to what a handler throws, and a lower status to what the client did, hanging up included. */
    private void explainFailure(RoutingContext context, int routersStatus) {
        meters.start(context);
        Throwable failure = context.failure();
        int status = failure instanceof HttpException http ? http.getStatusCode() : routersStatus;
        Problem problem = failure == null || failure instanceof HttpException || status < 500
                ? problemFor(status, context.request())
                : Problem.of(failure);
        if (problem.status() == 413) {
            // Or the server would go on reading the body, however long it is.
            context.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
            context.addEndHandler(sent -> context.request().connection().close());
        }
        replies.sendProblem(context.request(), problem);
    }

    private static Problem problemFor(int status, HttpServerRequest request) {
        return switch (status) {
            case 404 -> new Problem(404, "There is no route " + request.path() + ". /openapi.json lists the routes.");
            case 413 -> new Problem(413, "The body is over " + Limits.BODY_BYTES + " bytes. No route needs one.");
            default ->
                new Problem(400, "The request is malformed. Check its Host header, and the escapes in its address.");
        };
    }
}
