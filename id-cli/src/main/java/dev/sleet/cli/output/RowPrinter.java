package dev.sleet.cli.output;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Prints results as they come, as lines or as one JSON array, so that their number costs no memory. */
public final class RowPrinter<T> implements Consumer<T>, AutoCloseable {
    private final Terminal terminal;
    private final @Nullable String heading;
    private final Function<T, String> asLine;

    /** Null unless JSON was asked for. */
    private final @Nullable JsonWriter array;

    private boolean empty = true;

    public RowPrinter(Terminal terminal, JsonOption json, @Nullable String heading, Function<T, String> asLine)
            throws IOException {
        this.terminal = terminal;
        this.heading = heading;
        this.asLine = asLine;
        this.array =
                json.isWanted() ? JsonOption.GSON.newJsonWriter(terminal.out()).beginArray() : null;
    }

    @Override
    public void accept(T row) {
        if (array != null) {
            JsonOption.GSON.toJson(row, row.getClass(), array);
        } else {
            if (empty && heading != null) {
                terminal.print(heading);
            }
            terminal.print(asLine.apply(row));
        }
        empty = false;
    }

    public boolean isEmpty() {
        return empty;
    }

    @Override
    public void close() throws IOException {
        if (array != null) {
            array.endArray().flush();
            terminal.print("");
        }
    }
}
