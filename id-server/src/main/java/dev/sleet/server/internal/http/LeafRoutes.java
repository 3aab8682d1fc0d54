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
import java.util.function.Supplier;

/** Answers as a Leaf server does, so that its clients need only a new address. */
final class LeafRoutes {
    private final DateTimeFormatter inServersZone =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneId.systemDefault());

    private final ServerState state;
    private final Issuer issuer;
    private final Replies replies;

    LeafRoutes(ServerState state, Issuer issuer, Replies replies) {
        this.state = state;
        this.issuer = issuer;
        this.replies = replies;
    }

    /** The path has a key, which Leaf ignores too. */
    void snowflakeId(RoutingContext context) {
        answer(context, () -> issuer.snowflakeIds(context, 1));
    }

    void segmentId(RoutingContext context) {
        answer(context, () -> issuer.keyIds(context, context.pathParam("key"), 1));
    }

    void decode(RoutingContext context) {
        String text = Objects.requireNonNullElse(context.request().getParam("snowflakeId"), "");
        IdLayout layout = state.served().generator().layout();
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

    private void answer(RoutingContext context, Supplier<Future<long[]>> draw) {
        // Bare digits are both text and JSON, and clients such as Spring's choose their parser by the label.
        CharSequence type = ContentTypes.prefersJson(context) ? Replies.JSON : Replies.TEXT;
        try {
            draw.get()
                    .onComplete(
                            ids -> replies.send(context.request(), type, Buffer.buffer(Long.toString(ids[0]))),
                            failure -> fail(context, failure));
        } catch (RuntimeException e) {
            fail(context, e);
        }
    }

    /** Leaf answers 500 whenever it has no ID to give, and its clients expect no other status. */
    private static void fail(RoutingContext context, Throwable failure) {
        context.fail(new Problem(500, Problem.of(failure).detail()));
    }
}
