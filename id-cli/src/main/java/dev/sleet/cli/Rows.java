package dev.sleet.cli;

import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Prints results as they come, as lines or as one JSON array, so that their number costs no memory. */
final class Rows<T> implements Consumer<T>, AutoCloseable {
    private final Terminal terminal;
    private final boolean asJson;
    private final @Nullable String heading;
    private final Function<T, String> asLine;

    /** Each element of an array waits for the next, which tells whether it needs a comma. */
    private String held = "[";

    private boolean empty = true;

    Rows(Terminal terminal, Json json, @Nullable String heading, Function<T, String> asLine) {
        this.terminal = terminal;
        this.asJson = json.isWanted();
        this.heading = heading;
        this.asLine = asLine;
    }

    @Override
    public void accept(T row) {
        if (asJson) {
            terminal.print(empty ? held : held + ",");
            held = Json.GSON.toJson(row).indent(2).stripTrailing();
        } else {
            if (empty && heading != null) {
                terminal.print(heading);
            }
            terminal.print(asLine.apply(row));
        }
        empty = false;
    }

    boolean isEmpty() {
        return empty;
    }

    @Override
    public void close() {
        if (asJson) {
            terminal.print(empty ? "[]" : held + "\n]");
        }
    }
}
