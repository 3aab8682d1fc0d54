package dev.sleet.server.internal.http;

import io.vertx.core.Future;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.RoutingContext;
import java.util.function.IntFunction;

/** The routes that fill a client's buffer. They describe values as runs, so a million of them fit in a small reply. */
final class RunRoutes {
    private final Issuer issuer;
    private final Replies replies;

    RunRoutes(Issuer issuer, Replies replies) {
        this.issuer = issuer;
        this.replies = replies;
    }

    void snowflakeRuns(RoutingContext context) {
        grant(context, count -> issuer.snowflakeIds(context, count));
    }

    void keyRuns(RoutingContext context) {
        grant(context, count -> issuer.keyIds(context, context.pathParam("key"), count));
    }

    private void grant(RoutingContext context, IntFunction<Future<long[]>> source) {
        new RunGrant(Parameters.count(context, RunGrant.MOST_VALUES), source, System::nanoTime)
                .draw()
                .onComplete(runs -> replies.sendJson(context.request(), toJson(runs)), context::fail);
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
