package dev.sleet.server.internal.http;

import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads what a request to /v1 asks for. What it would otherwise have to ignore, it refuses. */
final class Parameters {
    private static final Pattern DIGITS = Pattern.compile("\\d{1,9}");
    private static final Set<String> EMPTY_BODIES = Set.of("", "{}", "null");

    private Parameters() {}

    /** Returns how many IDs are wanted. */
    static int count(RoutingContext context) {
        return count(context, Limits.COUNT);
    }

    static int count(RoutingContext context, int most) {
        Buffer body = context.body().buffer();
        if (body != null && !EMPTY_BODIES.contains(body.toString().strip())) {
            throw new Problem(400, "This route reads no body. Put the count in the address, as in ?count=10.");
        }
        if (context.request().query() == null) {
            return 1;
        }
        String text = query(context, List.of("count")).get("count");
        if (text == null) {
            return 1;
        }
        int count = DIGITS.matcher(text.strip()).matches() ? Integer.parseInt(text.strip()) : 0;
        if (count < 1 || count > most) {
            throw new Problem(
                    400,
                    "count=\"" + text + "\" must be a whole number from 1 to " + most
                            + ". For more, send several requests.");
        }
        return count;
    }

    /** Returns the query, which may hold each of these names once. */
    static MultiMap query(RoutingContext context, List<String> allowed) {
        MultiMap query = context.queryParams();
        for (String name : query.names()) {
            if (!allowed.contains(name.toLowerCase(Locale.ROOT))) {
                throw new Problem(
                        400,
                        "This route has no parameter \"" + name + "\". It takes " + String.join(" and ", allowed)
                                + ".");
            }
            if (query.getAll(name).size() > 1) {
                throw new Problem(400, "The parameter " + name + " is given more than once. Give it once.");
            }
        }
        return query;
    }
}
