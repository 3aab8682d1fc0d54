package dev.sleet.server.internal.http;

import dev.sleet.core.IdGenerator;
import dev.sleet.segment.NumberGenerator;
import dev.sleet.server.internal.credentials.Token;
import io.vertx.core.Future;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;

/** Draws IDs for a request, within the limits, and without making the event loop wait. */
final class Issuer {
    private final ServerState state;
    private final WaitingCalls waitingCalls;
    private final Connections connections;

    Issuer(ServerState state, WaitingCalls waitingCalls, Connections connections) {
        this.state = state;
        this.waitingCalls = waitingCalls;
        this.connections = connections;
    }

    Future<long[]> snowflakeIds(RoutingContext context, int count) {
        return draw(context, "id", Token.IDS, count, state.served().generator()::nextIdsAsync);
    }

    Future<long[]> keyIds(RoutingContext context, String key, int count) {
        IdGenerator generator = state.served().allocator().generator(key);
        return draw(context, "key", Token.key(key), count, generator::nextIdsAsync);
    }

    Future<List<String>> numbers(RoutingContext context, String name, int count) {
        Map<String, NumberGenerator> numbers = state.served().numbers();
        NumberGenerator generator = numbers.get(Token.plain(name));
        if (generator == null) {
            throw new Problem(
                    404,
                    "This server has no number \"" + name + "\". It has: "
                            + (numbers.isEmpty() ? "none" : String.join(", ", numbers.keySet()))
                            + ". To add one, start it with --number NAME=TEMPLATE.");
        }
        return draw(context, "number", Token.number(name), count, generator::nextAsync);
    }

    /** The source is named as its right is, so all spellings of a key share one limit. */
    private <T> Future<T> draw(
            RoutingContext context, String kind, String source, int count, IntFunction<CompletableFuture<T>> call) {
        Future<T> result = waitingCalls.draw(source, () -> call.apply(count));
        if (!result.isComplete()) {
            connections.markBusy(context.request().connection());
        }
        return result.onSuccess(values -> RequestMeters.of(context).countIssued(kind, count));
    }
}
