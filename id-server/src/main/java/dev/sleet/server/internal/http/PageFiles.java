package dev.sleet.server.internal.http;

import dev.sleet.server.internal.status.Resources;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Serves the files that are packed in the jar. They are read once, so no request reaches the file system. */
final class PageFiles {
    /** The browser loads nothing from elsewhere and runs no inline script, whatever a holder's name may contain. */
    private static final String POLICY =
            "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    private static final Map<String, String> TYPES_BY_EXTENSION = Map.of(
            "html", "text/html;charset=UTF-8",
            "css", "text/css;charset=UTF-8",
            "js", "text/javascript;charset=UTF-8",
            "svg", "image/svg+xml",
            "json", "application/json",
            "md", "text/plain;charset=UTF-8");

    private final Map<String, Buffer> contentsByName = Stream.of(
                    "openapi.json",
                    "runbook.md",
                    "page/index.html",
                    "page/icon.svg",
                    "page/page.css",
                    "page/advice.js",
                    "page/api.js",
                    "page/decoder.js",
                    "page/dom.js",
                    "page/fleet.js",
                    "page/keys.js",
                    "page/main.js",
                    "page/timeline.js",
                    "page/verdict.js",
                    "page/words.js")
            .collect(Collectors.toMap(name -> name, name -> Buffer.buffer(Resources.read(name))));

    private final Replies replies;

    PageFiles(Replies replies) {
        this.replies = replies;
    }

    void send(RoutingContext context, String name) {
        Buffer content = contentsByName.get(name);
        String type = TYPES_BY_EXTENSION.get(name.substring(name.lastIndexOf('.') + 1));
        if (content == null || type == null) {
            context.fail(404);
            return;
        }
        context.response().putHeader("Content-Security-Policy", POLICY).putHeader("X-Content-Type-Options", "nosniff");
        replies.send(context.request(), type, content);
    }
}
