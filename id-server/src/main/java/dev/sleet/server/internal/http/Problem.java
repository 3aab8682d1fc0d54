package dev.sleet.server.internal.http;

import dev.sleet.core.ClosedException;
import dev.sleet.core.ExhaustedException;
import dev.sleet.core.IdException;
import dev.sleet.core.UnknownKeyException;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.json.JsonObject;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A request that failed, with its HTTP status and a message that names the cause and the next step. */
final class Problem extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final Logger LOG = LoggerFactory.getLogger("dev.sleet.server");

    private final int status;

    Problem(int status, String detail) {
        super(detail, null, false, false);
        this.status = status;
    }

    static Problem of(Throwable failure) {
        if (failure instanceof CompletionException && failure.getCause() != null) {
            return of(failure.getCause());
        }
        if (failure instanceof Problem problem) {
            return problem;
        }
        if (failure instanceof IdException known) {
            return new Problem(statusOf(known), String.valueOf(known.getMessage()));
        }
        if (failure instanceof IllegalArgumentException) {
            return new Problem(400, String.valueOf(failure.getMessage()));
        }
        LOG.error("A request failed unexpectedly", failure);
        return new Problem(500, "This is a fault in Sleet. The server's log has the details; please report it.");
    }

    private static int statusOf(IdException failure) {
        if (failure instanceof UnknownKeyException) {
            return 404;
        }
        if (failure instanceof ExhaustedException) {
            return 409;
        }
        // This server is stopping if it is closed, but a retry can reach another.
        return failure.isRetryable() || failure instanceof ClosedException ? 503 : 500;
    }

    int status() {
        return status;
    }

    String detail() {
        return String.valueOf(getMessage());
    }

    /** Returns the form of RFC 9457. */
    JsonObject toJson() {
        return new JsonObject()
                .put("title", HttpResponseStatus.valueOf(status).reasonPhrase())
                .put("status", status)
                .put("detail", detail());
    }
}
