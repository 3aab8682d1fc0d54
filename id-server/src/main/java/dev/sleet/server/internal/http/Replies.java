package dev.sleet.server.internal.http;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import java.util.function.BooleanSupplier;

/** Sends every reply, so that none can be cached and all count against the limit on unsent bytes. */
final class Replies {
    static final CharSequence JSON = HttpHeaders.createOptimized("application/json");
    static final CharSequence TEXT = HttpHeaders.createOptimized("text/plain;charset=UTF-8");

    private static final CharSequence PROBLEM = HttpHeaders.createOptimized("application/problem+json");
    private static final CharSequence NO_STORE = HttpHeaders.createOptimized("no-store");

    /** The circuit breaker tries the database again after a second. */
    private static final String RETRY_AFTER_SECONDS = "1";

    private final Connections connections;
    private final BooleanSupplier stopping;

    Replies(Connections connections, BooleanSupplier stopping) {
        this.connections = connections;
        this.stopping = stopping;
    }

    void send(HttpServerRequest request, CharSequence contentType, Buffer body) {
        HttpServerResponse response = request.response();
        if (response.closed() || response.ended()) {
            return;
        }
        response.putHeader(HttpHeaders.CONTENT_TYPE, contentType).putHeader(HttpHeaders.CACHE_CONTROL, NO_STORE);
        if (stopping.getAsBoolean()) {
            // The client's next request then opens a new connection, which its load balancer sends elsewhere.
            response.putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
        }
        connections.replied(request.connection(), body.length(), response.end(body));
    }

    void sendJson(HttpServerRequest request, JsonObject body) {
        send(request, JSON, body.toBuffer());
    }

    void sendProblem(HttpServerRequest request, Problem problem) {
        HttpServerResponse response = request.response();
        if (response.closed() || response.ended()) {
            return;
        }
        response.setStatusCode(problem.status());
        if (problem.status() == 503) {
            response.putHeader("Retry-After", RETRY_AFTER_SECONDS);
        }
        send(request, PROBLEM, problem.toJson().toBuffer());
    }
}
