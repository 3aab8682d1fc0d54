package dev.sleet.cli.output;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import com.google.gson.LongSerializationPolicy;
import dev.sleet.admin.Figures;
import dev.sleet.core.IdLayout;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Option;

/**
 * The {@code --json} option. Records are written by their components' names. Every {@code long} becomes a string, which
 * JavaScript and jq cannot round, and every duration a number of seconds.
 */
public final class JsonOption {
    static final Gson GSON = new GsonBuilder()
            .setLongSerializationPolicy(LongSerializationPolicy.STRING)
            .registerTypeAdapter(Instant.class, (JsonSerializer<Instant>)
                    (time, type, context) -> new JsonPrimitive(Figures.instant(time)))
            .registerTypeAdapter(Duration.class, (JsonSerializer<Duration>)
                    (time, type, context) -> new JsonPrimitive((double) TimeUnit.MICROSECONDS.convert(time) / 1e6))
            .registerTypeAdapter(IdLayout.class, (JsonSerializer<IdLayout>)
                    (layout, type, context) -> new JsonPrimitive(Figures.layout(layout)))
            .serializeNulls()
            .disableHtmlEscaping()
            .setPrettyPrinting()
            .create();

    @Option(names = "--json", description = "Print JSON.")
    private boolean wanted;

    public boolean isWanted() {
        return wanted;
    }

    /** Prints the data as JSON if that was asked for, and otherwise runs {@code asText}. */
    public void print(Terminal terminal, Object data, Runnable asText) {
        if (wanted) {
            terminal.print(GSON.toJson(data));
        } else {
            asText.run();
        }
    }
}
