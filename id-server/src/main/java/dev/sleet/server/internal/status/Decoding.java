package dev.sleet.server.internal.status;

import dev.sleet.admin.Figures;
import dev.sleet.admin.PastedIds;
import dev.sleet.core.DecodedId;
import dev.sleet.core.IdLayout;
import dev.sleet.core.IdText;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Splits a pasted ID into its parts. It reads every form that {@code sleet decode} reads. */
final class Decoding {
    private static final Duration FAR_AHEAD = Duration.ofDays(1);
    private static final Duration LAYOUT_START = Duration.ofMinutes(1);

    private Decoding() {}

    static JsonObject decode(String pasted, String format, IdLayout layout, int regionCount) {
        long id = PastedIds.parse(PastedIds.bare(pasted), formatNamed(format));
        DecodedId parts = layout.decode(id);
        return new JsonObject()
                .put("id", Long.toString(id))
                .put("base32", IdText.toBase32(id))
                .put("time", Figures.instant(parts.time()))
                .put("worker", parts.worker())
                .put("sequence", parts.sequence())
                .put("fromSegment", parts.fromSegment())
                .put("region", regionCount > 1 ? layout.regionOf(id, regionCount) : null)
                .put("warning", doubtAbout(parts.time(), layout));
    }

    private static PastedIds.Format formatNamed(String name) {
        return Stream.of(PastedIds.Format.values())
                .filter(format -> format.name().equalsIgnoreCase(name.strip()))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException("format=\"" + name + "\" must be auto, decimal or base32."));
    }

    private static @Nullable String doubtAbout(Instant time, IdLayout layout) {
        if (time.isAfter(Instant.now().plus(FAR_AHEAD))) {
            return "Its time is in the future, so it may not be of this server's layout, " + Figures.layout(layout)
                    + ".";
        }
        if (time.isBefore(layout.epoch().plus(LAYOUT_START))) {
            return "It is from the layout's first minute. It may be a key's counter, which has no parts.";
        }
        return null;
    }
}
