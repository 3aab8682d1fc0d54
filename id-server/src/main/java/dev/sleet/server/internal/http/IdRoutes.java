package dev.sleet.server.internal.http;

import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.function.IntFunction;

/** The routes of /v1 that issue. IDs travel as strings, because JavaScript rounds numbers above 2^53. */
final class IdRoutes {
    /** Nineteen digits, two quotes and a comma. */
    private static final int CHARACTERS_PER_ID = 22;

    private final Issuer issuer;
    private final Replies replies;

    IdRoutes(Issuer issuer, Replies replies) {
        this.issuer = issuer;
        this.replies = replies;
    }

    void snowflakeIds(RoutingContext context) {
        answer(context, issuer.snowflakeIds(context, Parameters.count(context)));
    }

    void keyIds(RoutingContext context) {
        answer(context, issuer.keyIds(context, context.pathParam("key"), Parameters.count(context)));
    }

    void numbers(RoutingContext context) {
        issuer.numbers(context, context.pathParam("name"), Parameters.count(context))
                .onComplete(numbers -> sendNumbers(context, numbers), context::fail);
    }

    void snowflakeRuns(RoutingContext context) {
        answerWithRuns(context, count -> issuer.snowflakeIds(context, count));
    }

    void keyRuns(RoutingContext context) {
        answerWithRuns(context, count -> issuer.keyIds(context, context.pathParam("key"), count));
    }

    /** Runs are for filling a client's buffer, as a million values then fit in a small reply. */
    private void answerWithRuns(RoutingContext context, IntFunction<Future<long[]>> source) {
        new RunGrant(Parameters.count(context, RunGrant.MOST_VALUES), source, System::nanoTime)
                .draw()
                .onComplete(runs -> replies.sendJson(context.request(), toJson(runs)), context::fail);
    }

    private void answer(RoutingContext context, Future<long[]> drawn) {
        drawn.onComplete(ids -> sendIds(context, ids), context::fail);
    }

    private void sendIds(RoutingContext context, long[] ids) {
        if (ContentTypes.prefersText(context)) {
            replies.send(context.request(), Replies.TEXT, join("", ids, "\n", "\n"));
        } else {
            replies.send(context.request(), Replies.JSON, join("{\"ids\":[\"", ids, "\",\"", "\"]}"));
        }
    }

    private void sendNumbers(RoutingContext context, List<String> numbers) {
        if (ContentTypes.prefersText(context)) {
            replies.send(context.request(), Replies.TEXT, Buffer.buffer(String.join("\n", numbers) + "\n"));
        } else {
            replies.sendJson(context.request(), new JsonObject().put("numbers", new JsonArray(numbers)));
        }
    }

    /** Digits need no escaping, so the busiest routes can do without a JSON library. */
    private static Buffer join(String start, long[] ids, String separator, String end) {
        StringBuilder text = new StringBuilder(start.length() + ids.length * CHARACTERS_PER_ID + end.length());
        text.append(start).append(ids[0]);
        for (int i = 1; i < ids.length; i++) {
            text.append(separator).append(ids[i]);
        }
        return Buffer.buffer(text.append(end).toString());
    }

    private static JsonObject toJson(Iterable<RunGrant.Run> runs) {
        JsonArray array = new JsonArray();
        for (RunGrant.Run run : runs) {
            array.add(new JsonObject()
                    .put("first", Long.toString(run.first()))
                    .put("count", run.count())
                    .put("stride", run.stride()));
        }
        return new JsonObject().put("runs", array);
    }
}
