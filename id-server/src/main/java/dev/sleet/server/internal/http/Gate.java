package dev.sleet.server.internal.http;

import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import io.vertx.ext.web.handler.HttpException;

/** Deals with requests that reach no route, or that fail in one: too large, malformed, or to the wrong address. */
final class Gate {
    private final BodyHandler bodyReader = BodyHandler.create(false).setBodyLimit(Limits.BODY_BYTES);
    private final Replies replies;

    Gate(Replies replies) {
        this.replies = replies;
    }

    /** Reads the body, if there is one, up to its limit. */
    void readBody(RoutingContext context) {
        HttpServerRequest request = context.request();
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        if (length == null ? request.headers().contains(HttpHeaders.TRANSFER_ENCODING) : !length.equals("0")) {
            bodyReader.handle(context);
        } else {
            context.next();
        }
    }

    /** Answers a request that a handler or the router has failed. */
    void explainFailure(RoutingContext context, int routersStatus) {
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

    /** Answers a request that is not valid HTTP. Vert.x closes its connection. */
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
        request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
        replies.sendProblem(request, problem);
        request.connection().close();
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
