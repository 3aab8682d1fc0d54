package dev.sleet.server.internal.http;

import dev.sleet.core.IdGenerator;
import dev.sleet.segment.NumberGenerator;
import dev.sleet.server.internal.status.Served;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Draws IDs for a request, within the limits, and without making the event loop wait. */
final class Issuer {
    /** No key or number has the empty name. */
    private static final String THE_GENERATOR = "";

    private final Served served;
    private final WaitingCalls waitingCalls;
    private final Connections connections;

    Issuer(Served served, WaitingCalls waitingCalls, Connections connections) {
        this.served = served;
        this.waitingCalls = waitingCalls;
        this.connections = connections;
    }

    Future<long[]> snowflakeIds(HttpServerRequest request, int count) {
        return draw(request, THE_GENERATOR, () -> served.generator().nextIdsAsync(count));
    }

    Future<long[]> keyIds(HttpServerRequest request, String key, int count) {
        IdGenerator generator = served.allocator().generator(key);
        return draw(request, key, () -> generator.nextIdsAsync(count));
    }

    Future<List<String>> numbers(HttpServerRequest request, String name, int count) {
        NumberGenerator generator = served.numbers().get(name.strip().toLowerCase(Locale.ROOT));
        if (generator == null) {
            String known = served.numbers().isEmpty()
                    ? "none"
                    : String.join(", ", served.numbers().keySet());
            throw new Problem(
                    404,
                    "This server has no number \"" + name + "\". It has: " + known
                            + ". To add one, start it with --number NAME=TEMPLATE.");
        }
        return draw(request, "number " + name, () -> generator.nextAsync(count));
    }

    private <T> Future<T> draw(HttpServerRequest request, String source, Supplier<CompletableFuture<T>> call) {
        Future<T> result = waitingCalls.draw(source, call);
        if (!result.isComplete()) {
            connections.markBusy(request.connection());
        }
        return result;
    }
}
