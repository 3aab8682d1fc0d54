package dev.sleet.server.internal.status;

import dev.sleet.admin.Figures;
import dev.sleet.admin.PastedIds;
import dev.sleet.core.DecodedId;
import dev.sleet.core.IdLayout;
import dev.sleet.core.IdText;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The reply to one request to decode. It reads what {@code sleet decode} reads. */
final class Decoding implements PastedIds.Receiver {
    private final IdLayout layout;
    private final int regionCount;
    private final PastedIds reader;
    private final List<JsonObject> ids = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    Decoding(IdLayout layout, int regionCount, String format) {
        this.layout = layout;
        this.regionCount = regionCount;
        this.reader = new PastedIds(layout, formatNamed(format), null, this);
    }

    /** Returns the parts of the one ID in the value, or throws {@link IllegalArgumentException}. */
    JsonObject one(String value) {
        reader.readValue(value);
        String warning = reader.finish().orElse(null);
        if (!problems.isEmpty()) {
            throw new IllegalArgumentException(problems.get(0));
        }
        if (ids.size() != 1) {
            throw new IllegalArgumentException(
                    "This route decodes one ID, and was given " + ids.size() + ". /v1/decode takes several.");
        }
        return ids.get(0).put("warning", warning);
    }

    /** Returns the parts of all IDs in the text, and what could not be read. */
    JsonObject all(String text) {
        // One line alone is no heading.
        text.lines().forEach(text.strip().lines().count() == 1 ? reader::readValue : reader::readLine);
        reader.finish().ifPresent(notes::add);
        if (ids.isEmpty() && problems.isEmpty()) {
            problems.add("No ID was found.");
        }
        return new JsonObject().put("ids", ids).put("problems", problems).put("warnings", notes);
    }

    @Override
    public void id(long id, DecodedId parts) {
        ids.add(new JsonObject()
                .put("id", Long.toString(id))
                .put("base32", IdText.toBase32(id))
                .put("time", Figures.instant(parts.time()))
                .put("worker", parts.worker())
                .put("sequence", parts.sequence())
                .put("fromSegment", parts.fromSegment())
                .put("region", regionCount > 1 ? layout.regionOf(id, regionCount) : null));
    }

    @Override
    public void problem(String message) {
        problems.add(message);
    }

    @Override
    public void skipped(String message) {
        notes.add(message);
    }

    private static PastedIds.Format formatNamed(String name) {
        return Stream.of(PastedIds.Format.values())
                .filter(format -> format.name().equalsIgnoreCase(name.strip()))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException("format=\"" + name + "\" must be auto, decimal or base32."));
    }
}
