package dev.sleet.server.internal.http;

import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.MIMEHeader;
import io.vertx.ext.web.RoutingContext;
import java.util.Comparator;

/** Chooses between JSON and plain text by a request's Accept header. */
final class ContentTypes {
    /** How much a client wants a type: by its q-value, then by how exactly it named it, then by how early. */
    private record Preference(float weight, int exactness, int earliness) {}

    private static final Comparator<Preference> ORDER = Comparator.comparingDouble(Preference::weight)
            .thenComparingInt(Preference::exactness)
            .thenComparingInt(Preference::earliness);

    /** Below any type that the client asked for, and above one that it refused with q=0. */
    private static final Preference NOT_NAMED = new Preference(Float.MIN_VALUE, -1, 0);

    private ContentTypes() {}

    static boolean prefersText(RoutingContext context) {
        return compareTextWithJson(context) > 0;
    }

    static boolean prefersJson(RoutingContext context) {
        return compareTextWithJson(context) < 0;
    }

    private static int compareTextWithJson(RoutingContext context) {
        return ORDER.compare(preference(context, "text", "plain"), preference(context, "application", "json"));
    }

    /** The most exact range that covers the type decides, as in RFC 9110. */
    private static Preference preference(RoutingContext context, String type, String subtype) {
        Preference best = NOT_NAMED;
        for (MIMEHeader range : context.parsedHeaders().accept()) {
            boolean sameType = range.component().equalsIgnoreCase(type);
            boolean sameSubtype = range.subComponent().equalsIgnoreCase(subtype);
            boolean covers = (sameType || range.component().equals("*"))
                    && (sameSubtype || range.subComponent().equals("*"));
            int exactness = (sameType ? 1 : 0) + (sameSubtype ? 1 : 0);
            if (covers && exactness > best.exactness()) {
                // Vert.x's list is not in the client's order.
                int position = context.request().getHeader(HttpHeaders.ACCEPT).indexOf(range.rawValue());
                best = new Preference(range.weight(), exactness, -position);
            }
        }
        return best;
    }
}
