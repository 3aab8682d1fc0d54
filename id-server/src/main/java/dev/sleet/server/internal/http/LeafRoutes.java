package dev.sleet.server.internal.http;

import dev.sleet.core.DecodedId;
import dev.sleet.core.IdLayout;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.RoutingContext;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;

/** Answers as a Leaf server does, so that its clients need only a new address. */
final class LeafRoutes {
    private final DateTimeFormatter inServersZone =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneId.systemDefault());

    private final Issuer issuer;
    private final Replies replies;
    private final IdLayout layout;

    LeafRoutes(Issuer issuer, Replies replies, IdLayout layout) {
        this.issuer = issuer;
        this.replies = replies;
        this.layout = layout;
    }

    /** The path has a key, which Leaf ignores too. */
    void snowflakeId(RoutingContext context) {
        answer(context, issuer.snowflakeIds(context.request(), 1));
    }

    void segmentId(RoutingContext context) {
        try {
            answer(context, issuer.keyIds(context.request(), context.pathParam("key"), 1));
        } catch (RuntimeException e) {
            fail(context, e);
        }
    }

    void decode(RoutingContext context) {
        String text = Objects.requireNonNullElse(context.request().getParam("snowflakeId"), "");
        JsonObject reply = new JsonObject();
        try {
            DecodedId parts = layout.decode(Long.parseLong(text.strip()));
            reply.put("workerId", Integer.toString(parts.worker()))
                    .put("sequenceId", Integer.toString(parts.sequence()))
                    .put("timestamp", parts.time().toEpochMilli() + "(" + inServersZone.format(parts.time()) + ")");
        } catch (IllegalArgumentException e) {
            reply.put("errorMsg", "snowflakeId=\"" + text + "\" is not a decimal ID of the layout " + layout + ".");
        }
        replies.sendJson(context.request(), reply);
    }

    private void answer(RoutingContext context, Future<long[]> drawn) {
        drawn.onComplete(
                ids -> replies.send(context.request(), Replies.TEXT, Buffer.buffer(Long.toString(ids[0]))),
                failure -> fail(context, failure));
    }

    /** Leaf answers 500 whenever it has no ID to give, and its clients expect no other status. */
    private static void fail(RoutingContext context, Throwable failure) {
        context.fail(new Problem(500, Problem.of(failure).detail()));
    }
}
